import Model
import Runtime
import Settings
import Text

/// All that an output may use.
@EventLoop
public struct OutputContext {
  /// The parts that outlast a reload.
  public struct Machine {
    public let http: any HTTPClient
    let mailer: any Mailer
    public let clock: any WallClock
    public let runner: any ProgramRunner
    public let log: Log
    /// Writes to standard output.
    let print: @EventLoop (Announcement) -> Void

    public init(
      http: any HTTPClient, mailer: any Mailer, clock: any WallClock, runner: any ProgramRunner, log: Log,
      print: @escaping @EventLoop (Announcement) -> Void
    ) {
      self.http = http
      self.mailer = mailer
      self.clock = clock
      self.runner = runner
      self.log = log
      self.print = print
    }
  }

  let machine: Machine
  let services: Services
  let secrets: Secrets

  public init(machine: Machine, services: Services, secrets: Secrets) {
    self.machine = machine
    self.services = services
    self.secrets = secrets
  }

  func expand(_ template: Template) throws(DeliveryError) -> String {
    try withSecrets { secrets throws(Failure) in try secrets.expand(template) }
  }

  func request(to endpoint: Endpoint) throws(DeliveryError) -> HTTPRequest {
    try withSecrets { secrets throws(Failure) in try HTTPRequest(endpoint, secrets: secrets) }
  }

  /// Sends JSON, and returns a reply of success. Where it `takesSeeOther`, a 303 is one, as a form's handler sends it.
  @discardableResult
  func send(
    _ json: some Encodable, by method: HTTPRequest.Method = .post, with request: HTTPRequest,
    takesSeeOther: Bool = false, explaining explain: (HTTPResponse) -> Refusal = { _ in Refusal() }
  ) async throws(DeliveryError) -> HTTPResponse {
    var request = request
    request.method = method
    request.headers["Content-Type"] = "application/json"
    request.body = Array(JSON.encode(json).utf8)
    let response: HTTPResponse
    do {
      response = try await machine.http.send(request)
    } catch {
      throw DeliveryError(error.description, kind: error.kind == .unreachable ? .unreachable : .unavailable)
    }
    guard response.isSuccess || takesSeeOther && response.status == 303 else {
      throw DeliveryError(answer: response, explained: explain(response))
    }
    return response
  }

  func withSecrets<Value>(_ use: (Secrets) throws(Failure) -> Value) throws(DeliveryError) -> Value {
    do {
      return try use(secrets)
    } catch {
      throw DeliveryError(error.description, kind: .unavailable)
    }
  }
}
