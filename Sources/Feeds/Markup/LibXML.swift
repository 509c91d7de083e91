import CXML
import Text

/// libxml2, loaded by name. Its file was renamed in 2.14, so a program linked to either name would not start on
/// a system with the other.
public enum LibXML {
  private static let files: [String] = ["libxml2.so.16", "libxml2.so.2"]
  fileprivate static let loaded: xml_functions? = files.lazy.compactMap { file in
    var functions = xml_functions()
    return xml_load(file, &functions) ? functions : nil
  }.first

  /// A program calls this before it reads a feed or a page.
  public static func require() throws(Failure) {
    guard loaded == nil else { return }
    throw Failure(
      "there is no \(files.joined(separator: " or ")); install the package libxml2, "
        + "which the newest Debian and Ubuntu call libxml2-16")
  }
}

var libxml2: xml_functions {
  guard let loaded = LibXML.loaded else { preconditionFailure("`LibXML.require` would have thrown") }
  return loaded
}
