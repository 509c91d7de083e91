import Config
import Store

extension Store {
  /// Does what a migration or a salvage leaves undone for want of the config.
  public func complete(under configuration: Configuration) throws(StoreError) {
    try hideSecrets(of: configuration.secretAddresses)
    try Ranker(store: self, configuration: configuration).rankTheUnranked()
  }
}
