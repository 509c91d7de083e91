import App
import Config
import Feeds
import Model
import Store
import Text

extension Checkup {
  func checkModel(_ configuration: Configuration) async {
    guard let model = configuration.model else { return }
    if let warning = ModelDemand(configuration, now: context.now)?.warning {
      report(.problem, "model", warning)
    }
    if isResting(model, under: configuration) {
      return report(.problem, "model", "its server has asked for a rest", mend: "wait, then: newsbell doctor")
    }
    context.console.progress("Trying \(model.name)…")
    let result = await Swift.Result<ModelExam, FeedError> { () async throws(FeedError) in
      try await ModelExam(of: model, in: context.pollContext(configuration), clock: context.clock)
    }
    context.console.progress(nil)
    switch result {
    case .success(let exam) where exam.grade == .good:
      report(.ok, "model", "\(model.name) \(exam.summary)")
    case .success(let exam):
      report(
        .problem, "model", "\(model.name) \(exam.summary)",
        mend: "choose a larger model, or remove [model] and let the interests' words decide")
    case .failure(let error):
      let (cause, mend): (String, String?) = error.description.cut(at: ";") ?? (error.description, nil)
      report(.problem, "model", cause, mend: mend?.trimmed)
    }
  }

  private func isResting(_ model: ModelSettings, under configuration: Configuration) -> Bool {
    // A state file that cannot be read has been reported.
    let backoffs: [Fingerprint: Backoff]? = try? context.store().backoffs(at: context.now)
    let link = Link(model.url.substituting { configuration.secrets[$0] ?? "" })
    return backoffs?[Backoff.key(ofHost: link?.authority ?? "")]?.isRequested == true
  }
}
