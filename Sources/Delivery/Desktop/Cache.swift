import Glibc
import Text

/// The files that popups point to. Each folder is kept within a size by dropping its oldest.
public struct Cache: Sendable {
  private let root: String
  private let picturesLimit: Int
  private let pagesLimit: Int = 4 << 20

  public init(folder: String, picturesLimit: Int = 16 << 20) {
    root = File.absolute(folder)
    self.picturesLimit = picturesLimit
  }

  func icon() throws(Failure) -> String {
    let path = "\(root)/newsbell.svg"
    if try File.read(path) != PackageResources.newsbell_svg {
      try File.replace(path, with: PackageResources.newsbell_svg)
    }
    return path
  }

  func picture(named name: String) -> String? {
    File.exists("\(root)/images/\(name)") ? "\(root)/images/\(name)" : nil
  }

  func savePicture(_ bytes: [UInt8], named name: String) throws(Failure) -> String {
    try save(bytes, named: name, in: "\(root)/images", limit: picturesLimit)
  }

  func save(_ page: DigestPage) throws(Failure) -> String {
    let bytes = Array(page.html.utf8)
    return try save(
      bytes, named: "\(bytes.checksum).html", in: "\(root)/digests", limit: pagesLimit)
  }

  private func save(_ bytes: [UInt8], named name: String, in folder: String, limit: Int) throws(Failure)
    -> String
  {
    try File.makeFolder(folder)
    var room = limit - bytes.count
    for file in try files(in: folder).sorted(by: { $0.modified > $1.modified }) {
      room -= file.size
      guard room >= 0 || unlink(file.path) == 0 || errno == ENOENT else {
        throw Failure("cannot remove \(file.path)", errno: errno)
      }
    }
    try File.replace("\(folder)/\(name)", with: bytes)
    return "\(folder)/\(name)"
  }

  private func files(in folder: String) throws(Failure) -> [(path: String, size: Int, modified: (Int, Int))] {
    try File.names(in: folder).compactMap { name in
      var status = stat()
      guard lstat("\(folder)/\(name)", &status) == 0, status.st_mode & S_IFMT == S_IFREG else { return nil }
      return ("\(folder)/\(name)", status.st_size, (status.st_mtim.tv_sec, status.st_mtim.tv_nsec))
    }
  }
}
