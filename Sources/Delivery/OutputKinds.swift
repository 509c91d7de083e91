extension OutputKind {
  /// Every `type` of `[outputs.NAME]`, in the manual's order.
  public static let all: [OutputKind] = [
    NtfyOutput.kind,
    SlackOutput.kind,
    WebhookOutput.kind,
    CommandOutput.kind,
  ]
}
