/// This release of newsbell. The Makefile reads the number from here.
public let version: String = "0.3.0"
