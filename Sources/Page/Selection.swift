import App
import Model
import Rules
import Runtime
import Store
import Text

/// Which stories a request asks for, and in what order.
@EventLoop
struct Selection {
  enum Show: String, CaseIterable {
    case best, newest, all
  }

  let show: Show
  /// The key of a filter.
  let filter: String?
  let query: String?
  let facet: Facet?
  let search: Sieve?

  init(_ visit: Visit) throws(QueryError) {
    (filter, query) = (visit.request["in"], visit.request["q"])
    // What is looked for has most often been read.
    show = visit.request["show"].flatMap(Show.init) ?? (query == nil ? .best : .all)
    facet = filter.map { visit.setup.filters.facet(for: $0) ?? .feeds([]) }
    search =
      if let query {
        Sieve(
          RuleBook([try Rule(when: query, topics: visit.configuration.catalog)]),
          configuration: visit.configuration)
      } else { nil }
  }

  /// The fields that ask for it again.
  var fields: [(name: String, value: String)] { Self.fields(show: show, filter: filter, query: query) }

  func address(show: Show? = nil, path: String = "/", adding more: [(name: String, value: String)] = [])
    -> String
  {
    Self.address(path, Self.fields(show: show ?? self.show, filter: filter, query: query) + more)
  }

  func address(filter: String?) -> String {
    Self.address("/", Self.fields(show: show, filter: filter, query: query))
  }

  nonisolated static func address(_ path: String, _ fields: [(name: String, value: String)]) -> String {
    let query: String = fields.map { "\($0.name.percentEncoded)=\($0.value.percentEncoded)" }.joined(
      separator: "&")
    return query.isEmpty ? path : "\(path)?\(query)"
  }

  private static func fields(show: Show, filter: String?, query: String?) -> [(name: String, value: String)] {
    let isUsual = show == (query == nil ? .best : .all)
    let all: KeyValuePairs<String, String?> = [
      "show": isUsual ? nil : show.rawValue, "in": filter, "q": query,
    ]
    return all.compactMap { name, value in value.map { (name, $0) } }
  }
}

extension Markup {
  static func hidden(_ fields: [(name: String, value: String)]) -> Markup {
    "\(fields.map { "<input type=\"hidden\" name=\"\($0.name)\" value=\"\($0.value)\">" }, separator: "")"
  }
}
