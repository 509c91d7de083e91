import Foundation

/// Prints a line at once, even into a pipe.
public func say(_ text: String) { FileHandle.standardOutput.write(Data((text + "\n").utf8)) }
