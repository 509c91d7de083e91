import Config
import Delivery
import Model

/// One output under one config. A reload replaces it.
struct Assignment {
  let settings: OutputSettings
  let output: any Output
  let configuration: Configuration

  var name: String { settings.name }

  /// Stands for the output's server, with the secrets that lead to it.
  var backoffKey: Fingerprint {
    let addresses: [String] = settings.destination.templates.flatMap { template in
      [template.text] + template.names.map { configuration.secrets[$0] ?? "" }
    }
    return Fingerprint([settings.identity.description] + addresses)
  }
}
