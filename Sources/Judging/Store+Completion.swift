import Config
import Store

extension Store {
  /// Does what a migration, a salvage or a mark leaves undone for want of the config.
  public func complete(under configuration: Configuration) throws(StoreError) {
    try hideSecrets(of: configuration.secretAddresses)
    let ranker = Ranker(store: self, configuration: configuration)
    try ranker.rankTheUnranked()
    try ranker.catchUpWithTaste()
  }
}
