import CGLib

/// Owns a GVariant, which never changes. Reading one as the wrong type gives nil.
final class Variant: @unchecked Sendable {
  let handle: OpaquePointer?

  /// Takes over a floating or full reference.
  init(taking handle: OpaquePointer?) {
    self.handle = handle.flatMap(g_variant_take_ref)
  }

  deinit { handle.map(g_variant_unref) }

  static func string(_ text: String) -> Variant { Variant(taking: g_variant_new_string(text)) }
  static func boolean(_ flag: Bool) -> Variant { Variant(taking: g_variant_new_boolean(flag ? 1 : 0)) }
  static func unsigned(_ number: UInt32) -> Variant { Variant(taking: g_variant_new_uint32(number)) }
  static func boxed(_ value: Variant) -> Variant { Variant(taking: g_variant_new_variant(value.handle)) }
  static func strings(_ texts: [String]) -> Variant { array(of: "s", texts.map(string)) }

  static func tuple(_ members: [Variant]) -> Variant {
    withExtendedLifetime(members) {
      Variant(taking: g_variant_new_tuple(members.map(\.handle), gsize(members.count)))
    }
  }

  static func array(of signature: String, _ elements: [Variant]) -> Variant {
    let type: OpaquePointer? = g_variant_type_new(signature)
    defer { g_variant_type_free(type) }
    return withExtendedLifetime(elements) {
      Variant(taking: g_variant_new_array(type, elements.map(\.handle), gsize(elements.count)))
    }
  }

  static func dictionary(_ entries: KeyValuePairs<String, Variant>) -> Variant {
    let pairs: [Variant] = entries.map { key, value in
      let (key, value): (Variant, Variant) = (.string(key), .boxed(value))
      return withExtendedLifetime((key, value)) {
        Variant(taking: g_variant_new_dict_entry(key.handle, value.handle))
      }
    }
    return array(of: "{sv}", pairs)
  }

  var string: String? { signature == "s" ? String(cString: g_variant_get_string(handle, nil)) : nil }
  var boolean: Bool? { signature == "b" ? g_variant_get_boolean(handle) != 0 : nil }
  var unsigned: UInt32? { signature == "u" ? g_variant_get_uint32(handle) : nil }

  /// A tuple's members, an array's elements, or a box's content.
  var children: [Variant] {
    guard handle != nil, g_variant_is_container(handle) != 0 else { return [] }
    return (0..<g_variant_n_children(handle)).map { Variant(taking: g_variant_get_child_value(handle, $0)) }
  }

  subscript(index: Int) -> Variant? { children.dropFirst(index).first }

  private var signature: String? { handle.map { String(cString: g_variant_get_type_string($0)) } }
}
