import Glibc
import Text

/// The files that popups point to. The pictures are kept within a size by dropping the oldest.
public struct Cache: Sendable {
  public static var iconBytes: [UInt8] { PackageResources.newsbell_svg }

  private let root: String
  private let picturesLimit: Int

  public init(folder: String, picturesLimit: Int = 16 << 20) {
    root = File.absolute(folder)
    self.picturesLimit = picturesLimit
  }

  func icon() throws(Failure) -> String {
    let path = "\(root)/newsbell.svg"
    if try File.read(path) != Self.iconBytes {
      try File.replace(path, with: Self.iconBytes)
    }
    return path
  }

  func picture(named name: String) -> String? {
    File.exists("\(root)/images/\(name)") ? "\(root)/images/\(name)" : nil
  }

  func savePicture(_ bytes: [UInt8], named name: String) throws(Failure) -> String {
    let folder = "\(root)/images"
    try File.makeFolder(folder)
    var room = picturesLimit - bytes.count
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
