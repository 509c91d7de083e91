/// What `newsbell init` writes. As it stands it changes no default; each `#` setting works when uncommented.
public let exampleConfig: String = """
  ## newsbell's settings. A running newsbell picks up changes when you save.
  ## `newsbell check` tests this file, and `man 5 newsbell` explains every key.

  ## Hacker News stories reach you only if their title has one of these whole words or phrases.
  ## With none, every story does, in digests. A final * matches any ending, and a domain also
  ## matches links to that site. For example: ["swift", "C++", "open source", "postgres*", "sqlite.org"]
  keywords = []

  ## Stories with one of these never reach you.
  mute = []

  ## Rules can say more than keywords. See what one would catch: newsbell try 'rust score>=50'
  # [[rule]]
  # name = "big"
  # when = 'score>=300 -site:x.com'
  # urgency = "normal"             # "critical" passes quiet hours and every other hold

  ## Hacker News's new, top and best are on. ask, show and jobs are on once they have a table.
  # [feeds.new]
  # every = "1m"                   # or "live"

  # [feeds.top]
  # every = "1h"
  # limit = 30

  # [feeds.best]
  # at = ["08:00", "13:00", "19:00"]

  ## Any RSS, Atom or JSON Feed. `newsbell add URL` finds a site's feed and writes this for you.
  # [feeds.swift-blog]
  # url = "https://www.swift.org/atom.xml"
  # notify = "all"                 # or "matches", for only what keywords and rules match

  # [feeds.replies]
  # source = "hn-replies"
  # user = "your-name"

  ## NewsAPI needs a line NEWSAPI_KEY=… in a file called env beside this one.
  # [feeds.tech]
  # source = "newsapi"
  # category = "technology"

  # [desktop]
  # sound = true
  # burst = 3                      # more stories than this at once become one digest
  # per_hour = 12                  # popups for matched stories; the rest wait for a digest
  # digest_every = "15m"           # the pace of stories that no rule matched
  # quiet = ["22:00-08:00", "sat,sun 08:00-11:00"]

  # [outputs.phone]
  # type = "ntfy"
  # url = "https://ntfy.sh/my-topic"

  # [state]
  # history = "30d"

  """
