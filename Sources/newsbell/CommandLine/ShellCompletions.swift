import Text

/// Completion scripts for each shell.
enum ShellCompletions {
  private static func list(_ kind: String) -> String { "newsbell generate \(kind) 2>/dev/null" }

  static var bash: String {
    func offer(_ completion: Completion) -> String {
      switch completion {
      case .nothing: ":"
      case .files: "compopt -o filenames 2>/dev/null; mapfile -t COMPREPLY < <(compgen -f -- \"$word\")"
      case .names(let kind):
        "while IFS= read -r name; do [[ $name == \"$word\"* ]] && COMPREPLY+=(\"$name\"); done < <(\(list(kind)))"
      case .words(let words):
        "mapfile -t COMPREPLY < <(compgen -W '\(words.joined(separator: " "))' -- \"$word\")"
      }
    }
    func names(_ options: [Option]) -> Completion { .words((options + Option.global).map { "--\($0.name)" }) }

    let valued: [Option] = (Option.global + Command.all.flatMap(\.options)).filter {
      $0.value != nil
    }.uniqued(by: \.name)
    return """
      # bash completion for newsbell
      _newsbell() {
        local word=${COMP_WORDS[COMP_CWORD]} command= name i
        COMPREPLY=()
        case ${COMP_WORDS[COMP_CWORD-1]} in
      \(valued.map { "    --\($0.name)) \(offer($0.completion)); return ;;" }.joined(separator: "\n"))
        esac
        for ((i = 1; i < COMP_CWORD; i++)); do
          case ${COMP_WORDS[i]} in
            \(valued.map { "--\($0.name)" }.joined(separator: "|"))) ((i++)) ;;
            -*) ;;
            *) command=${COMP_WORDS[i]}; break ;;
          esac
        done
        case $command,$word in
          ,-*) \(offer(names([]))) ;;
          ,*) \(offer(.words(Command.all.map(\.name)))) ;;
      \(Command.all.map { "    \($0.name),-*) \(offer(names($0.options))) ;;\n    \($0.name),*) \(offer($0.operands.completion)) ;;" }.joined(separator: "\n"))
        esac
        return 0
      }
      complete -F _newsbell newsbell
      """
  }

  static var zsh: String {
    func action(_ completion: Completion) -> String {
      switch completion {
      case .nothing: " "
      case .files: "_files"
      case .names(let kind): "{compadd -- ${(f)\"$(\(list(kind)))\"}}"
      case .words(let words): "(\(words.joined(separator: " ")))"
      }
    }
    func specs(_ options: [Option]) -> String {
      options.map { option in
        quote(
          "--\(option.name)[\(option.summary)]"
            + (option.value.map { ":\($0):\(action(option.completion))" } ?? ""))
      }
      .joined(separator: " ")
    }
    let cases: [String] = Command.all.map { command in
      "    \(command.name)) _arguments $global \(specs(command.options)) \(quote("*:operand:\(action(command.operands.completion))")) ;;"
    }
    return """
      #compdef newsbell
      local context state state_descr line
      local -A opt_args
      local -a global=(\(specs(Option.global)))
      local -a subcommands=(
      \(Command.all.map { "  " + quote("\($0.name):\($0.summary)") }.joined(separator: "\n"))
      )
      _arguments $global '1:command:->command' '*::argument:->argument' && return
      case $state in
        command) _describe command subcommands ;;
        argument) case $words[1] in
      \(cases.joined(separator: "\n"))
        esac ;;
      esac
      """
  }

  static var fish: String {
    func offer(_ completion: Completion) -> String {
      switch completion {
      case .nothing: ""
      case .files: " -F"
      case .names(let kind): " -a '(\(list(kind)))'"
      case .words(let words): " -a '\(words.joined(separator: " "))'"
      }
    }
    func line(_ option: Option, when condition: String) -> String {
      "complete -c newsbell\(condition) -l \(option.name)\(option.value == nil ? "" : option.completion == .files ? " -r" : " -x")"
        + "\(offer(option.completion)) -d \(quote(option.summary))"
    }
    let names = Command.all.map(\.name).joined(separator: " ")
    let commands: [String] = Command.all.flatMap { command in
      let inside = " -n '__newsbell_command | string match -q \(command.name)'"
      return [
        "complete -c newsbell -n 'not __newsbell_command >/dev/null' -a \(command.name) -d \(quote(command.summary))"
      ]
        + command.options.map { line($0, when: inside) }
        + (command.operands.completion == .nothing
          ? [] : ["complete -c newsbell\(inside)\(offer(command.operands.completion))"])
    }
    let head: [String] = [
      "function __newsbell_command", "    for word in (commandline -opc)",
      "        contains -- $word \(names); and echo $word; and return", "    end", "    return 1", "end",
      "complete -c newsbell -f",
    ]
    return (head + Option.global.map { line($0, when: "") } + commands).joined(separator: "\n")
  }

  private static func quote(_ text: String) -> String { "'" + text.replacing("'", with: "'\\''") + "'" }
}
