import CCurl
import Glibc
import Runtime

/// SMTP by libcurl.
public struct CurlMailer: Mailer {
  private static let connectLimit: Int = 15
  private static let timeLimit: Int = 60

  public init() {}

  /// libcurl blocks while it waits for a server's last answers, even in a multi handle.
  public func send(_ mail: Mail) async throws(MailError) {
    curl_global_init(Int(CURL_GLOBAL_SSL))
    if let error = await offLoop({ Self.transfer(mail) }) { throw error }
  }

  /// Owns a libcurl easy handle and all that it points to.
  private static func transfer(_ mail: Mail) -> MailError? {
    let bytes = Array(mail.text.utf8)
    let upload: UnsafeMutablePointer<FILE>? = fmemopen(nil, bytes.count + 1, "w+")
    let recipients: UnsafeMutablePointer<curl_slist>? = mail.recipients.reduce(nil) {
      curl_slist_append($0, "<\($1)>")
    }
    let handle: UnsafeMutableRawPointer? = curl_easy_init()
    defer {
      curl_easy_cleanup(handle)
      curl_slist_free_all(recipients)
      if let upload { fclose(upload) }
    }
    guard let upload, fwrite(bytes, 1, bytes.count, upload) == bytes.count else {
      return .failed("out of memory")
    }
    rewind(upload)

    curl_set_text(handle, CURLOPT_URL, mail.server)
    curl_set_number(handle, CURLOPT_NOSIGNAL, 1)
    curl_set_number(handle, CURLOPT_CONNECTTIMEOUT, connectLimit)
    curl_set_number(handle, CURLOPT_TIMEOUT, timeLimit)
    curl_set_text(handle, CURLOPT_MAIL_FROM, "<\(mail.sender)>")
    curl_set_pointer(handle, CURLOPT_MAIL_RCPT, recipients)
    curl_set_number(handle, CURLOPT_UPLOAD, 1)
    curl_set_pointer(handle, CURLOPT_READDATA, upload)
    if let user = mail.user {
      curl_set_text(handle, CURLOPT_USERNAME, user)
      curl_set_text(handle, CURLOPT_PASSWORD, mail.password ?? "")
    }
    secure(handle, for: mail)
    let code: CURLcode = curl_easy_perform(handle)
    return error(for: code, answer: curl_get_number(handle, CURLINFO_RESPONSE_CODE))
  }

  private static func secure(_ handle: UnsafeMutableRawPointer?, for mail: Mail) {
    TrustStore.apply(to: handle)
    curl_set_number(handle, CURLOPT_USE_SSL, mail.isLocal ? curl_tls_if_offered : curl_tls_required)
    guard mail.isLocal else { return }
    // A proxy would take the mail off this machine.
    curl_set_text(handle, CURLOPT_PROXY, "")
    // A local relay's certificate is self-signed, and could only guard what may go in the clear anyway.
    curl_set_number(handle, CURLOPT_SSL_VERIFYPEER, 0)
    curl_set_number(handle, CURLOPT_SSL_VERIFYHOST, 0)
  }

  private static func error(for code: CURLcode, answer: Int) -> MailError? {
    let cause = String(cString: curl_easy_strerror(code)).lowercased()
    return switch code {
    case CURLE_OK: nil
    case CURLE_UNSUPPORTED_PROTOCOL:
      .failed("this libcurl cannot send mail; on Fedora, run: sudo dnf swap libcurl-minimal libcurl")
    case CURLE_USE_SSL_FAILED: .unencrypted
    case CURLE_PEER_FAILED_VERIFICATION: .untrusted
    case CURLE_LOGIN_DENIED where !(400..<500).contains(answer): .loginRefused
    case _ where answer >= 400: .answered(answer)
    case CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_RESOLVE_PROXY, CURLE_COULDNT_CONNECT: .unreachable(cause)
    default: .failed(cause)
    }
  }
}
