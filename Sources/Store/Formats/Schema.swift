/// The tables of format 5. Once a release has it, a change to them is a new step in `Migrations`.
///
/// Times are Unix milliseconds, and their declared types tell `Store+Clock.swift` how to treat them. A STAMP says when
/// something happened, and is mended once a clock proves to have been wrong. A TIMER stands for a wait, and moves
/// with the clock when that is set. `round` names the round of polls that wrote a row.
///
/// Tables come before indexes, which is the order that VACUUM leaves, so that each has the same root page in every
/// file. Columns that an index lacks have defaults, so that `Salvager` can make a lost row anew from its indexes.
enum Schema {
  static let tables: String = """
    -- A feed that has left the config keeps its name for its stories' sake. Its retired is then its own id, not 0.
    CREATE TABLE feeds (
      id INTEGER PRIMARY KEY, name TEXT NOT NULL, retired INTEGER NOT NULL DEFAULT 0, configured_at INTEGER STAMP,
      baseline INTEGER, thresholds INTEGER, setup INTEGER, last_poll INTEGER, last_success INTEGER,
      not_before INTEGER, gap_at INTEGER, moved_since INTEGER, failing_since INTEGER, failures INTEGER,
      unreachable INTEGER, gone_since INTEGER, usual_score INTEGER, reported TEXT, error TEXT, moved_to TEXT, memo TEXT,
      posted_at TEXT, own_title TEXT, UNIQUE (name, retired)
    );
    CREATE TABLE outputs (
      id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, identity INTEGER, configured_at INTEGER STAMP,
      last_unmatched INTEGER STAMP TIMER, ignored_popups INTEGER, ignored_at INTEGER STAMP TIMER
    );

    -- Each story's id, such as hn:8863. It is remembered for longer than the story.
    CREATE TABLE ids (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);
    -- rank is its best on a ranked list, and forecast the points that it was heading for when it was last fetched.
    -- answers has a line for each question that a model has answered about it: + or -, and the question's hash.
    CREATE TABLE stories (
      id INTEGER PRIMARY KEY REFERENCES ids ON DELETE CASCADE, feed INTEGER REFERENCES feeds, rank INTEGER,
      link INTEGER, first_at INTEGER STAMP NOT NULL, last_at INTEGER STAMP NOT NULL, time INTEGER, score INTEGER,
      comments INTEGER, forecast INTEGER, kind TEXT NOT NULL, title TEXT, url TEXT, discussion TEXT, authors TEXT,
      tags TEXT, image TEXT, publisher TEXT, secret_links TEXT, answers TEXT,
      is_post INTEGER NOT NULL DEFAULT 0, passage TEXT, text TEXT
    );

    -- What each feed has listed; left_at is null while it still does. follow_up says why the feed has to come back
    -- to the story. alias and the signature are what a web feed's entry is known by when its id changes.
    CREATE TABLE seen (
      story INTEGER NOT NULL REFERENCES ids ON DELETE CASCADE, feed INTEGER NOT NULL REFERENCES feeds,
      first_at INTEGER STAMP NOT NULL DEFAULT 0, left_at INTEGER STAMP, arrival TEXT NOT NULL DEFAULT 'baseline',
      follow_up TEXT, follow_up_since INTEGER STAMP, follow_up_due INTEGER STAMP, armed TEXT,
      likeness INTEGER, alias TEXT, signature_link INTEGER, signature_path INTEGER, signature_title INTEGER,
      signature_text INTEGER, signature_time INTEGER, versions TEXT, rank INTEGER,
      PRIMARY KEY (story, feed)
    ) WITHOUT ROWID;
    -- The milestones that a story has used up, by firing or by being past them from the start.
    CREATE TABLE milestones (
      story INTEGER NOT NULL REFERENCES ids ON DELETE CASCADE, milestone INTEGER NOT NULL, baseline_round INTEGER,
      PRIMARY KEY (story, milestone)
    ) WITHOUT ROWID;
    -- What happened to a story, in plain words. A row replaces the story's last one on the same subject.
    CREATE TABLE events (
      story INTEGER NOT NULL REFERENCES ids ON DELETE CASCADE, at INTEGER STAMP NOT NULL, subject TEXT,
      text TEXT NOT NULL
    );

    -- causes has a line for each: its kind, a space and its name.
    CREATE TABLE announcements (
      id INTEGER PRIMARY KEY, story INTEGER NOT NULL REFERENCES stories ON DELETE CASCADE, round INTEGER NOT NULL,
      feed INTEGER REFERENCES feeds, at INTEGER STAMP NOT NULL, is_update INTEGER NOT NULL, causes TEXT NOT NULL,
      UNIQUE (story, round)
    );
    -- One announcement to one output, or with no output, to the inbox alone. state is queued, parked, delivered or
    -- dropped, and reason says why. A story that is the same news as another has that one as its first, and a due.
    -- is_addressed says that a `to` named its output, and via is the output that delivered it in that one's place.
    CREATE TABLE deliveries (
      id INTEGER PRIMARY KEY, story INTEGER NOT NULL REFERENCES ids ON DELETE CASCADE, round INTEGER NOT NULL,
      output INTEGER REFERENCES outputs ON DELETE CASCADE, feed INTEGER REFERENCES feeds,
      at INTEGER STAMP NOT NULL, link INTEGER, likeness INTEGER, state TEXT NOT NULL,
      first INTEGER REFERENCES ids ON DELETE SET NULL, due INTEGER TIMER, briefing TEXT,
      urgency TEXT, sound INTEGER, is_update INTEGER, is_diverted INTEGER, was_read INTEGER,
      is_addressed INTEGER, via INTEGER REFERENCES outputs ON DELETE SET NULL,
      is_over_budget INTEGER, attempts INTEGER, parked_under INTEGER, causes TEXT, reason TEXT,
      UNIQUE (story, round, output)
    );
    -- Each announced story once, the latest at the highest place. opened_at is 0 until it is opened, and null
    -- where that is not known. A story with a first stands under that one. priority is null until it is worked
    -- out, from the columns after it: the feed's habits and the urgency when it came, who else told the news, and taste.
    -- facets is a JSON array with a token for its feed and for each of its causes.
    CREATE TABLE inbox (
      place INTEGER PRIMARY KEY, story INTEGER NOT NULL UNIQUE REFERENCES stories ON DELETE CASCADE,
      feed INTEGER REFERENCES feeds, at INTEGER STAMP NOT NULL DEFAULT 0, is_read INTEGER NOT NULL DEFAULT 1,
      is_saved INTEGER NOT NULL DEFAULT 0, opened_at INTEGER, link INTEGER,
      first INTEGER REFERENCES inbox (story) ON DELETE SET NULL, priority INTEGER, usual_gap INTEGER,
      usual_score INTEGER, urgency TEXT, sources TEXT, taste INTEGER, facets TEXT NOT NULL DEFAULT '[]',
      words TEXT NOT NULL DEFAULT ''
    );
    -- What taste is learned from. key is a story's id or the hash of a bookmark's link, since these outlast the story.
    CREATE TABLE lessons (
      key TEXT PRIMARY KEY, at INTEGER STAMP NOT NULL DEFAULT 0, is_liked INTEGER, is_saved INTEGER NOT NULL DEFAULT 0,
      is_opened INTEGER NOT NULL DEFAULT 0, title TEXT, site TEXT
    );
    -- The rarest words of each title of the last three days, for finding the same news.
    CREATE TABLE headlines (
      word INTEGER NOT NULL, at INTEGER NOT NULL, story INTEGER NOT NULL, sketch_high INTEGER NOT NULL,
      sketch_low INTEGER NOT NULL, PRIMARY KEY (word, at, story)
    ) WITHOUT ROWID;
    -- A briefing has what was listed after since, and is due at the first of its times after checked_at.
    CREATE TABLE briefings (
      key TEXT PRIMARY KEY, schedule TEXT NOT NULL, since INTEGER NOT NULL, checked_at INTEGER NOT NULL
    ) WITHOUT ROWID;

    CREATE TABLE notices (
      topic TEXT PRIMARY KEY, raised_at INTEGER STAMP NOT NULL, is_reply INTEGER NOT NULL, title TEXT NOT NULL,
      body TEXT NOT NULL
    );
    CREATE TABLE notice_outbox (
      topic TEXT NOT NULL REFERENCES notices ON DELETE CASCADE,
      output INTEGER NOT NULL REFERENCES outputs ON DELETE CASCADE, PRIMARY KEY (topic, output)
    ) WITHOUT ROWID;
    -- The messages that count against per_hour or per_day.
    CREATE TABLE popups (
      output INTEGER NOT NULL REFERENCES outputs ON DELETE CASCADE, at INTEGER STAMP TIMER NOT NULL,
      is_hourly INTEGER NOT NULL, is_daily INTEGER NOT NULL
    );
    -- The popups that may still be clicked. server names one run of one notification server.
    CREATE TABLE shown_popups (
      number INTEGER PRIMARY KEY, at INTEGER STAMP NOT NULL, is_paced INTEGER NOT NULL, urgency TEXT NOT NULL,
      server TEXT NOT NULL, subject TEXT NOT NULL
    );
    -- The stories of each digest that can be clicked, best first.
    CREATE TABLE digests (
      id TEXT PRIMARY KEY, at INTEGER STAMP NOT NULL, title TEXT NOT NULL, stories TEXT NOT NULL
    );

    -- The hosts and outputs that are not to be asked for now.
    CREATE TABLE backoffs (server INTEGER PRIMARY KEY, until INTEGER TIMER NOT NULL, is_requested INTEGER NOT NULL);
    CREATE TABLE quota_requests (quota TEXT NOT NULL, at INTEGER STAMP TIMER NOT NULL);
    CREATE TABLE muted_sites (site TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE facts (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;

    CREATE VIRTUAL TABLE search USING fts5(
      words, facets, content = inbox, content_rowid = story, tokenize = ascii, detail = none, columnsize = 0
    );

    CREATE INDEX seen_listed ON seen (feed, likeness, left_at) WHERE left_at IS NULL;
    CREATE INDEX seen_left ON seen (feed, left_at, likeness) WHERE left_at IS NOT NULL AND likeness IS NOT NULL;
    CREATE INDEX seen_alias ON seen (alias) WHERE alias IS NOT NULL;
    CREATE INDEX seen_follow_ups ON seen (feed) WHERE follow_up IS NOT NULL;
    CREATE INDEX events_story ON events (story);
    CREATE INDEX announcements_feed ON announcements (feed);
    CREATE INDEX deliveries_waiting ON deliveries (output, state) WHERE state IN ('queued', 'parked');
    CREATE INDEX deliveries_recent ON deliveries (output, at);
    CREATE INDEX deliveries_link ON deliveries (link, feed, likeness) WHERE link IS NOT NULL;
    CREATE INDEX deliveries_grouped ON deliveries (first) WHERE first IS NOT NULL;
    CREATE INDEX inbox_unread ON inbox (is_read, first) WHERE is_read = 0;
    CREATE INDEX inbox_best ON inbox (priority, at) WHERE is_read = 0 AND first IS NULL;
    CREATE INDEX inbox_grouped ON inbox (first, is_read) WHERE first IS NOT NULL;
    CREATE INDEX inbox_saved ON inbox (is_saved) WHERE is_saved = 1;
    CREATE INDEX inbox_unranked ON inbox (priority) WHERE priority IS NULL;
    CREATE INDEX inbox_link ON inbox (link) WHERE link IS NOT NULL;
    """

  /// They keep the search index and the unread counts, of all and of each facet, which every view of the page and every
  /// line of the bar shows. `Database.rebuildDerived` makes both from scratch.
  static let triggers: String = """
    CREATE TRIGGER inbox_added AFTER INSERT ON inbox BEGIN
      INSERT INTO search (rowid, words, facets) VALUES (new.story, new.words, new.facets);
      \(counting("new", by: 1))
    END;
    CREATE TRIGGER inbox_removed AFTER DELETE ON inbox BEGIN
      INSERT INTO search (search, rowid, words, facets) VALUES ('delete', old.story, old.words, old.facets);
      \(counting("old", by: -1))
    END;
    CREATE TRIGGER inbox_marked AFTER UPDATE OF is_read, first, facets ON inbox BEGIN
      \(counting("old", by: -1))
      \(counting("new", by: 1))
    END;
    CREATE TRIGGER inbox_reworded AFTER UPDATE OF words, facets ON inbox BEGIN
      INSERT INTO search (search, rowid, words, facets) VALUES ('delete', old.story, old.words, old.facets);
      INSERT INTO search (rowid, words, facets) VALUES (new.story, new.words, new.facets);
    END;
    CREATE TRIGGER feed_retired AFTER UPDATE OF retired ON feeds BEGIN DELETE FROM seen WHERE feed = new.id; END;
    """

  private static func counting(_ row: String, by step: Int) -> String {
    let isUnread = "\(row).is_read = 0 AND \(row).first IS NULL"
    return """
      UPDATE facts SET value = value + \(step) WHERE name = 'unread' AND \(isUnread);
      INSERT INTO facts SELECT 'unread ' || value, \(step) FROM json_each(\(row).facets) WHERE \(isUnread)
        ON CONFLICT DO UPDATE SET value = value + excluded.value;
      """
  }
}
