import CGLib
import Glibc

/// Whole small files, read within a limit and replaced in one step.
public enum File {
  public static let sizeLimit: Int = 8 << 20

  /// The file's bytes, or nil if there is no such file.
  public static func read(_ path: String, limit: Int = sizeLimit) throws(Failure) -> [UInt8]? {
    let descriptor: Int32 = open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else {
      if errno == ENOENT { return nil }
      throw Failure("cannot read \(path)", errno: errno)
    }
    defer { close(descriptor) }
    var bytes: [UInt8] = []
    while let chunk = try readChunk(from: descriptor, named: path) {
      bytes += chunk
      guard bytes.count <= limit else {
        throw Failure("cannot read \(path): it is larger than the limit of \(limit >> 20) MiB")
      }
    }
    return bytes
  }

  /// The next bytes of an open file, or nil at its end.
  public static func readChunk(from descriptor: Int32, named name: String) throws(Failure) -> [UInt8]? {
    while true {
      var count = 0
      // Not filled with zeros first, which would touch pages that a small file never needs.
      let chunk = [UInt8](unsafeUninitializedCapacity: 32_768) { buffer, filled in
        count = Glibc.read(descriptor, buffer.baseAddress, buffer.count)
        filled = max(0, count)
      }
      if count >= 0 { return count == 0 ? nil : chunk }
      guard errno == EINTR else { throw Failure("cannot read \(name)", errno: errno) }
    }
  }

  /// Writes all of `bytes`, and returns the error number if that fails.
  public static func write(_ bytes: [UInt8], to descriptor: Int32) -> Int32? {
    var rest: ArraySlice<UInt8> = bytes[...]
    while !rest.isEmpty {
      let count: Int = rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
      guard count >= 0 || errno == EINTR else { return errno }
      rest = rest.dropFirst(max(0, count))
    }
    return nil
  }

  /// Replaces the file atomically. A symbolic link stays one, and an existing file keeps its mode and owner.
  public static func replace(_ path: String, with bytes: [UInt8]) throws(Failure) {
    let draft: String = try writeDraft(bytes, for: path)
    defer { unlink(draft) }
    guard rename(draft, resolvingLinks(path)) == 0 else {
      throw Failure("cannot write \(path)", errno: errno)
    }
  }

  /// The same, unless the file no longer has the `expected` bytes. Returns whether it was replaced.
  public static func replace(_ path: String, with bytes: [UInt8], ifStill expected: [UInt8]?) throws(Failure)
    -> Bool
  {
    let target: String = resolvingLinks(path)
    let draft: String = try writeDraft(bytes, for: path)
    defer { unlink(draft) }
    guard try read(target) == expected else { return false }
    // Swapping the two shows what was saved in the last instant, which then goes back. Not every file system can swap.
    let wasSwapped = swap_files(draft, target) == 0
    if wasSwapped, try read(draft) == expected { return true }
    guard rename(draft, target) == 0 else { throw Failure("cannot write \(path)", errno: errno) }
    return !wasSwapped
  }

  /// Whether it is a file whose mode lets its group or everyone read it.
  public static func isReadableByOthers(_ path: String) -> Bool {
    var status = stat()
    return stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFREG
      && status.st_mode & (S_IRGRP | S_IROTH) != 0
  }

  /// Returns the path of a file beside the target that has the bytes, on the disk.
  private static func writeDraft(_ bytes: [UInt8], for path: String) throws(Failure) -> String {
    let target: String = resolvingLinks(path)
    try makeFolder(folder(of: target))
    var old = stat()
    let existed = stat(target, &old) == 0
    guard !existed || access(target, W_OK) == 0 else { throw Failure("cannot write \(path)", errno: errno) }

    let draft = "\(target).\(getpid()).new"
    let descriptor: Int32 = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw Failure("cannot write \(path)", errno: errno) }
    defer { close(descriptor) }
    guard write(bytes, to: descriptor) == nil,
      !existed || geteuid() != 0 || fchown(descriptor, old.st_uid, old.st_gid) == 0,
      !existed || fchmod(descriptor, old.st_mode & 0o7777) == 0,
      fsync(descriptor) == 0
    else {
      let failure = Failure("cannot write \(path)", errno: errno)
      unlink(draft)
      throw failure
    }
    return draft
  }

  public static func makeFolder(_ path: String) throws(Failure) {
    guard g_mkdir_with_parents(path, 0o700) == 0 else {
      throw Failure("cannot create the folder \(path)", errno: errno)
    }
  }

  public static func names(in folder: String) throws(Failure) -> [String] {
    guard let listing = g_dir_open(folder, 0, nil) else {
      throw Failure("cannot read the folder \(folder)", errno: errno)
    }
    defer { g_dir_close(listing) }
    var names: [String] = []
    while let name = g_dir_read_name(listing) { names.append(String(cString: name)) }
    return names
  }

  public static func exists(_ path: String) -> Bool { access(path, F_OK) == 0 }

  /// The file, or the nearest folder above it that exists, if that cannot be written.
  public static func firstUnwritable(along path: String) -> String? {
    var parent: String = folder(of: absolute(path))
    while !exists(parent) { parent = folder(of: parent) }
    return [path, parent].first { exists($0) && access($0, W_OK) != 0 }
  }

  /// The bytes that this user can still write to the file system of a folder, if it exists.
  public static func room(in folder: String) -> Int? {
    var system = statvfs()
    guard statvfs(folder, &system) == 0, system.f_blocks > 0 else { return nil }
    return Int(clamping: (geteuid() == 0 ? system.f_bfree : system.f_bavail) * system.f_frsize)
  }

  public static func folder(of path: String) -> String { String(taking: g_path_get_dirname(path)) ?? "." }

  public static func name(of path: String) -> String { String(taking: g_path_get_basename(path)) ?? path }

  public static func absolute(_ path: String) -> String {
    String(taking: g_canonicalize_filename(path, nil)) ?? path
  }

  /// The path as a `file:` URL.
  public static func url(of path: String) -> String {
    String(taking: g_filename_to_uri(absolute(path), nil, nil)) ?? path
  }

  /// Where a chain of symbolic links ends, even if nothing is there yet.
  public static func resolvingLinks(_ path: String) -> String {
    var current: String = path
    for _ in 0..<40 {
      guard let target = String(taking: g_file_read_link(current, nil)) else { break }
      current = target.hasPrefix("/") ? target : "\(folder(of: current))/\(target)"
    }
    return current
  }
}
