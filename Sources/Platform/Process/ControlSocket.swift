import CGLib
import Glibc
import Runtime
import Text

/// How commands reach the daemon with no bus: a Unix socket beside the state file, one request a connection.
@EventLoop
public final class ControlSocket {
  private static let requestLimit: Int = 65_536

  private let path: String
  private let descriptor: Int32
  private let answer: @EventLoop ([UInt8]) async -> [UInt8]
  private var listening: Registration?
  private var clients: [Int32: Registration] = [:]

  /// Listens. The caller holds the `InstanceLock`, so a socket that is there already is a stale one.
  public init(statePath: String, answer: @escaping @EventLoop ([UInt8]) async -> [UInt8]) throws(Failure) {
    path = Self.path(for: statePath)
    self.answer = answer
    unlink(path)
    descriptor = try Self.open(path, to: bind)
    guard chmod(path, 0o600) == 0, listen(descriptor, 64) == 0 else {
      throw Failure("cannot listen on \(path)", errno: errno)
    }
    listening = .descriptor(descriptor) { [self] _ in acceptClient() }
  }

  public func close() {
    listening = nil
    Glibc.close(descriptor)
    unlink(path)
  }

  /// Sends a request and waits for the whole answer.
  public nonisolated static func ask(_ request: [UInt8], statePath: String, patience: Duration)
    throws(Failure) -> [UInt8]
  {
    let descriptor: Int32 = try open(path(for: statePath), to: connect)
    defer { Glibc.close(descriptor) }
    limit(SO_RCVTIMEO, of: descriptor, to: patience)
    if let code = File.write(request, to: descriptor) {
      throw Failure("cannot write to the daemon", errno: code)
    }
    shutdown(descriptor, Int32(SHUT_WR))
    var answer: [UInt8] = []
    while let chunk = try File.readChunk(from: descriptor, named: "the daemon's answer") { answer += chunk }
    return answer
  }

  /// The same, without holding up the loop.
  public static func askAside(_ request: [UInt8], statePath: String, patience: Duration) async throws(Failure)
    -> [UInt8]
  {
    try await offLoop {
      Result { () throws(Failure) in try ask(request, statePath: statePath, patience: patience) }
    }.get()
  }

  private func acceptClient() {
    let client: Int32 = accept(descriptor, nil, nil)
    guard client >= 0 else { return }
    Self.limit(SO_SNDTIMEO, of: client, to: .seconds(1))
    var request: [UInt8] = []
    clients[client] = .descriptor(client) { [self] _ in
      // A failed read ends the request: its client has gone, and there is nobody left to tell.
      if let chunk = try? File.readChunk(from: client, named: "a request"), request.count < Self.requestLimit
      {
        return request.append(contentsOf: chunk)
      }
      clients[client] = nil
      EventLoop.spawn { [self, request] in
        _ = File.write(await answer(request), to: client)
        Glibc.close(client)
      }
    }
  }

  private nonisolated static func path(for statePath: String) -> String {
    File.resolvingLinks(statePath) + ".sock"
  }

  private nonisolated static func limit(_ option: Int32, of descriptor: Int32, to duration: Duration) {
    var time = timeval(tv_sec: Int(duration.components.seconds), tv_usec: 0)
    setsockopt(descriptor, SOL_SOCKET, option, &time, socklen_t(MemoryLayout<timeval>.size))
  }

  /// A socket's path may be only 107 bytes long, so its folder is named by descriptor.
  private nonisolated static func open(
    _ path: String, to attach: (Int32, UnsafePointer<sockaddr>?, socklen_t) -> Int32
  ) throws(Failure) -> Int32 {
    let folder: Int32 = Glibc.open(File.folder(of: path), O_RDONLY | O_DIRECTORY | O_CLOEXEC)
    guard folder >= 0 else { throw Failure("cannot open the folder of \(path)", errno: errno) }
    defer { Glibc.close(folder) }
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    let name = Array("/proc/self/fd/\(folder)/\(File.name(of: path))".utf8)
    guard name.count < MemoryLayout.size(ofValue: address.sun_path) else {
      throw Failure("the name of \(path) is too long for a socket; give the state file a shorter one")
    }
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: name) }

    let descriptor: Int32 = private_socket(AF_UNIX, 0)
    let status: Int32 = withUnsafeBytes(of: address) {
      attach(descriptor, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
    }
    guard status == 0 else {
      let failure = Failure("cannot use the socket \(path)", errno: errno)
      Glibc.close(descriptor)
      throw failure
    }
    return descriptor
  }
}
