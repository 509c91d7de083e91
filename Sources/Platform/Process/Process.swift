import CArguments
import CGLib
import FoundationEssentials
import Glibc
import Text

/// This process's own settings.
public enum Process {
  public static let environment: [String: String] = ProcessInfo.processInfo.environment

  /// Without the program's own name.
  public static var arguments: [String] {
    var words: [String] = []
    while let word = program_arguments()?[words.count] { words.append(String(cString: word)) }
    return Array(words.dropFirst())
  }

  /// Where this program is installed. After an upgrade the kernel calls the old file deleted, and the new one is there.
  public static var path: String {
    let path: String = String(taking: g_file_read_link("/proc/self/exe", nil)) ?? "newsbell"
    return path.hasSuffix(" (deleted)") ? String(path.dropLast(10)) : path
  }

  /// Call before any thread starts.
  public static func prepare() {
    // A closed pipe or a file size limit is an error to handle, not a reason to die.
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
    // Each thread would otherwise get a heap of its own, and large buffers would stop going back to the system.
    mallopt(M_ARENA_MAX, 1)
    mallopt(M_MMAP_THRESHOLD, 128 << 10)
  }

  /// Gives freed memory back to the system.
  public static func trimMemory() {
    malloc_trim(0)
  }

  /// Where a program of that name is, going by PATH.
  public static func locate(_ program: String) -> String? {
    String(taking: g_find_program_in_path(program))
  }
}
