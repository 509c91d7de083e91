import Config
import Runtime
import Text

/// Each thing that a user can do. The shell and the page only parse what was asked and show the outcome, so they act
/// alike and say the same. An edit that throws leaves the config as it was.
@EventLoop
public struct Actions {
  let workspace: any Workspace

  public init(in workspace: any Workspace) {
    self.workspace = workspace
  }

  /// Edits the config, and adds to the outcome whatever the edit has made doubtful.
  func edit(_ change: (inout ConfigEditor) throws -> Outcome) throws -> Outcome {
    let isFirst = !File.exists(workspace.configFile.path)
    return try workspace.configFile.edit { editor in
      let text: String = editor.text
      let before: Configuration = editor.configuration
      var outcome: Outcome = try change(&editor)
      let known = Set(before.warningsOfText)
      outcome.warnings += editor.configuration.warningsOfText.filter { !known.contains($0) }
      if before.isSelective, !editor.configuration.isSelective {
        outcome.warnings.append("with no keywords or rules left, every Hacker News story is announced again")
      }
      if isFirst, editor.text != text { outcome.notes.append(Starter.firstConfigAdvice) }
      if let patch = Patch(from: text, to: editor.text) { outcome.undo.append(.edit(patch)) }
      return outcome
    }
  }
}
