import Desktop
import Runtime

/// The files that are built into the program.
enum Assets {
  private static let manifest: String = """
    {"name":"newsbell","short_name":"newsbell","start_url":"/","display":"standalone","background_color":"#faf8f5",\
    "theme_color":"#faf8f5","icons":[{"src":"/icon.svg","sizes":"any","type":"image/svg+xml"},\
    {"src":"/icon.png","sizes":"192x192","type":"image/png"}]}
    """

  static func response(for path: String) -> WebResponse? {
    switch path {
    case "/page.css": WebResponse(type: "text/css", body: PackageResources.page_css)
    case "/page.js": WebResponse(type: "text/javascript", body: PackageResources.page_js)
    case "/common.js": WebResponse(type: "text/javascript", body: PackageResources.common_js)
    case "/stories.js": WebResponse(type: "text/javascript", body: PackageResources.stories_js)
    case "/news.js": WebResponse(type: "text/javascript", body: PackageResources.news_js)
    case "/icon.svg": WebResponse(type: "image/svg+xml", body: Cache.iconBytes)
    case "/icon.png": WebResponse(type: "image/png", body: PackageResources.icon_png)
    case "/manifest.json": WebResponse(type: "application/manifest+json", body: manifest.utf8)
    default: nil
    }
  }
}
