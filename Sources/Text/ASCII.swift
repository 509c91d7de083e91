extension UInt8 {
  @inlinable public var isASCIILetter: Bool { (self | 0x20) &- 0x61 < 26 }
  @inlinable public var isASCIIDigit: Bool { self &- 0x30 < 10 }
  @inlinable public var isASCIISpace: Bool { self == 0x20 || self &- 0x09 < 5 }
  @inlinable public var asciiLowercased: UInt8 { isASCIILetter ? self | 0x20 : self }
}

extension Character {
  public var isASCIIDigit: Bool { asciiValue?.isASCIIDigit ?? false }
}
