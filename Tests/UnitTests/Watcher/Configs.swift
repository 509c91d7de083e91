import Runtime
import Simulation
import StandIn

let unpaced = "[desktop]\nburst = 0\nper_hour = 0\ndigest_every = 0\n"
let blog = "[feeds.blog]\nurl = 'http://blog.test/blog'\n"
let phone = "[outputs.phone]\ntype = 'webhook'\nurl = 'BASE/unused'\n"

func rule(_ query: String, _ more: String = "") -> String { "[[rule]]\nwhen = '\(query)'\n\(more)\n" }

extension Rig {
  func fetches(of id: Int) -> Int { internet.requests(to: "/hn/item/\(id).json").count }

  /// Serves each reply in turn as the blog, with a poll after each.
  func serveBlog(_ replies: Reply...) async {
    for reply in replies {
      internet["/blog"] = reply
      await poll()
    }
  }
}
