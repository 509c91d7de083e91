import App
import Rules

// Most tests have no interests, and so need not name a catalog.

extension Rule {
  init(when text: String) throws(QueryError) { try self.init(when: text, topics: .builtIn) }
}

extension Query {
  init(parsing text: String) throws(QueryError) { try self.init(parsing: text, topics: .builtIn) }
}

extension RuleDraft {
  init(_ typed: String) throws { try self.init(typed, topics: .builtIn) }
}
