/// Formats 1 to 4, each as the step from the one before. 0.1.0 wrote format 1, and 0.2.0 format 4.
/// These were released, so they are never edited.
enum EarlyFormats {
  static let steps: [String] = [
    """
    CREATE TABLE feeds (
      id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, configured_at INTEGER NOT NULL,
      baseline INTEGER, thresholds INTEGER, setup INTEGER, memo TEXT,
      last_poll INTEGER, last_success INTEGER, not_before INTEGER, gap_at INTEGER,
      error TEXT, failing_since INTEGER, failures INTEGER NOT NULL DEFAULT 0,
      unreachable INTEGER NOT NULL DEFAULT 0, warned INTEGER NOT NULL DEFAULT 0
    );

    -- Every id that a feed has listed. left_at is null while it still is.
    CREATE TABLE seen (
      story TEXT NOT NULL, feed INTEGER NOT NULL REFERENCES feeds ON DELETE CASCADE,
      first_at INTEGER NOT NULL, left_at INTEGER, in_baseline INTEGER NOT NULL, likeness INTEGER,
      PRIMARY KEY (story, feed)
    ) WITHOUT ROWID;
    CREATE INDEX seen_listed ON seen (feed, likeness, left_at) WHERE left_at IS NULL;
    CREATE INDEX seen_alike ON seen (feed, likeness) WHERE likeness IS NOT NULL AND left_at IS NOT NULL;

    -- Stories to come back to: not loaded yet, or short of the thresholds in armed.
    CREATE TABLE follow_ups (
      feed INTEGER NOT NULL REFERENCES feeds ON DELETE CASCADE, story TEXT NOT NULL,
      purpose TEXT NOT NULL, armed TEXT NOT NULL, since INTEGER NOT NULL, due INTEGER NOT NULL,
      PRIMARY KEY (feed, story)
    ) WITHOUT ROWID;

    -- Milestones that a story has used up, by firing or by being past them from the start.
    CREATE TABLE milestones (
      story TEXT NOT NULL, milestone INTEGER NOT NULL, at INTEGER NOT NULL, baseline_round INTEGER,
      PRIMARY KEY (story, milestone)
    ) WITHOUT ROWID;

    -- What each output has had or is about to get.
    CREATE TABLE told (
      story TEXT NOT NULL, output TEXT NOT NULL, feed TEXT NOT NULL, link INTEGER, likeness INTEGER NOT NULL,
      at INTEGER NOT NULL, first_round INTEGER NOT NULL, last_round INTEGER NOT NULL,
      PRIMARY KEY (story, output)
    ) WITHOUT ROWID;
    CREATE INDEX told_link ON told (link) WHERE link IS NOT NULL;

    CREATE TABLE outbox (
      id INTEGER PRIMARY KEY AUTOINCREMENT, output TEXT NOT NULL, story TEXT NOT NULL, round INTEGER NOT NULL,
      feed TEXT NOT NULL, rules TEXT NOT NULL, urgency TEXT NOT NULL, sound INTEGER,
      for_printing INTEGER NOT NULL, queued_at INTEGER NOT NULL,
      waiting_for TEXT, over_budget INTEGER NOT NULL DEFAULT 0, attempts INTEGER NOT NULL DEFAULT 0,
      parked_under INTEGER,
      UNIQUE (story, round, output)
    );
    CREATE INDEX outbox_output ON outbox (output);

    CREATE TABLE outputs (name TEXT PRIMARY KEY, configured_at INTEGER NOT NULL, last_unmatched INTEGER) WITHOUT ROWID;
    CREATE TABLE popups (output TEXT NOT NULL, at INTEGER NOT NULL);

    CREATE TABLE stories (
      id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, title TEXT, url TEXT, discussion TEXT, author TEXT,
      time INTEGER, score INTEGER, comments INTEGER, text TEXT, image TEXT,
      feed TEXT NOT NULL, rank INTEGER, link INTEGER, first_at INTEGER NOT NULL, last_at INTEGER NOT NULL
    );

    CREATE TABLE announcements (
      story TEXT NOT NULL, round INTEGER NOT NULL, feed TEXT NOT NULL, rules TEXT NOT NULL, at INTEGER NOT NULL,
      UNIQUE (story, round)
    );

    -- What happened to a story, in plain words. A row replaces the story's last one on the same subject.
    CREATE TABLE events (story TEXT NOT NULL, subject TEXT, at INTEGER NOT NULL, text TEXT NOT NULL);
    CREATE INDEX events_story ON events (story);

    CREATE TABLE notices (
      topic TEXT PRIMARY KEY, title TEXT NOT NULL, body TEXT NOT NULL, is_reply INTEGER NOT NULL,
      raised_at INTEGER NOT NULL, shown INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE muted_sites (site TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE newsapi_requests (at INTEGER NOT NULL);
    CREATE TABLE facts (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
    """,
    """
    CREATE TABLE quota_requests (quota TEXT NOT NULL, at INTEGER NOT NULL);
    INSERT INTO quota_requests (quota, at) SELECT 'newsapi', at FROM newsapi_requests;

    -- The outputs that have yet to get a notice.
    CREATE TABLE notice_outbox (
      topic TEXT NOT NULL REFERENCES notices ON DELETE CASCADE, output TEXT NOT NULL, PRIMARY KEY (topic, output)
    ) WITHOUT ROWID;
    INSERT INTO notice_outbox (topic, output) SELECT topic, 'desktop' FROM notices WHERE NOT shown;

    -- A story whose discussion is null has this link and the rest of its id as one, which saves a fifth of its row.
    CREATE TABLE implied_discussions (prefix TEXT PRIMARY KEY, link TEXT NOT NULL) WITHOUT ROWID;
    INSERT INTO implied_discussions (prefix, link) VALUES ('hn:', 'https://news.ycombinator.com/item?id=');
    """,
    """
    CREATE TABLE story_names (story TEXT PRIMARY KEY, coauthors TEXT NOT NULL, tags TEXT NOT NULL) WITHOUT ROWID;

    -- What a web feed's entry is known by when its id changes. alias is the id that its feed gives it now.
    CREATE TABLE entry_marks (
      feed INTEGER NOT NULL REFERENCES feeds ON DELETE CASCADE, story TEXT NOT NULL, alias TEXT,
      link INTEGER, path INTEGER, title INTEGER, text INTEGER, time INTEGER, left_at INTEGER,
      PRIMARY KEY (feed, story)
    ) WITHOUT ROWID;
    CREATE INDEX entry_marks_alias ON entry_marks (feed, alias) WHERE alias IS NOT NULL;
    CREATE INDEX entry_marks_left ON entry_marks (feed, left_at) WHERE left_at IS NOT NULL;

    -- Each title and text that an entry has had, and the announcements that were of a change.
    CREATE TABLE versions (story TEXT NOT NULL, version INTEGER NOT NULL, PRIMARY KEY (story, version)) WITHOUT ROWID;
    CREATE TABLE updates (story TEXT NOT NULL, round INTEGER NOT NULL, PRIMARY KEY (story, round)) WITHOUT ROWID;

    -- For the few feeds that have moved, are gone, or have been reported as dead.
    CREATE TABLE feed_fates (
      feed INTEGER PRIMARY KEY REFERENCES feeds ON DELETE CASCADE,
      moved_to TEXT, moved_since INTEGER, gone_since INTEGER, reported TEXT
    );
    -- Format 1 counted a feed as reported even where there was no desktop to tell.
    INSERT INTO feed_fates (feed, reported)
      SELECT id, 'dead' FROM feeds WHERE warned AND EXISTS (SELECT 1 FROM facts WHERE name = 'raised welcome');

    -- Hosts and outputs that are not to be asked for now, by a hash since an address may be secret.
    CREATE TABLE rests (server INTEGER PRIMARY KEY, until INTEGER NOT NULL, is_requested INTEGER NOT NULL);
    CREATE TABLE output_identities (name TEXT PRIMARY KEY, identity INTEGER NOT NULL) WITHOUT ROWID;
    """,
    """
    -- Each announced story once, the latest at the highest place. opened_at is 0 until it is opened, and null
    -- where that was not yet kept. A story with a first stands under that one, and is read when it is.
    CREATE TABLE inbox (
      place INTEGER PRIMARY KEY AUTOINCREMENT, story TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, feed TEXT NOT NULL,
      rules TEXT NOT NULL, keywords TEXT, topics TEXT, is_update INTEGER NOT NULL DEFAULT 0,
      is_read INTEGER NOT NULL, is_saved INTEGER NOT NULL DEFAULT 0, opened_at INTEGER, link INTEGER, first TEXT
    );
    INSERT INTO inbox (story, at, feed, rules, is_read)
      SELECT story, max(at), feed, rules, story NOT IN (SELECT story FROM outbox WHERE output = 'desktop')
      FROM announcements GROUP BY story ORDER BY max(at);
    CREATE INDEX inbox_unread ON inbox (is_read, first) WHERE is_read = 0;
    CREATE INDEX inbox_grouped ON inbox (first) WHERE first IS NOT NULL;
    CREATE INDEX inbox_link ON inbox (link) WHERE link IS NOT NULL;
    CREATE INDEX inbox_saved ON inbox (is_saved) WHERE is_saved = 1;
    -- Every view of the page and every line of the bar shows it, and counting takes longer as the inbox grows.
    CREATE TABLE unread (count INTEGER NOT NULL);
    INSERT INTO unread SELECT count(*) FROM inbox WHERE is_read = 0;
    CREATE TRIGGER unread_added AFTER INSERT ON inbox WHEN new.is_read = 0 AND new.first IS NULL
      BEGIN UPDATE unread SET count = count + 1; END;
    CREATE TRIGGER unread_removed AFTER DELETE ON inbox WHEN old.is_read = 0 AND old.first IS NULL
      BEGIN UPDATE unread SET count = count - 1; END;
    CREATE TRIGGER unread_changed AFTER UPDATE OF is_read, first ON inbox BEGIN
      UPDATE unread SET count = count + (new.is_read = 0 AND new.first IS NULL) - (old.is_read = 0 AND old.first IS NULL);
    END;
    CREATE TABLE matched_terms (
      story TEXT NOT NULL, round INTEGER NOT NULL, keywords TEXT NOT NULL, topics TEXT NOT NULL,
      PRIMARY KEY (story, round)
    ) WITHOUT ROWID;
    -- The stories of each digest that can be clicked, best first.
    CREATE TABLE digests (id TEXT PRIMARY KEY, title TEXT NOT NULL, stories TEXT NOT NULL, at INTEGER NOT NULL);
    -- The rarest words of each recent title, and the announcements that were of the same news as another story.
    CREATE TABLE headlines (
      word INTEGER NOT NULL, at INTEGER NOT NULL, story TEXT NOT NULL, PRIMARY KEY (word, at, story)
    ) WITHOUT ROWID;
    CREATE TABLE grouped (
      story TEXT NOT NULL, output TEXT NOT NULL, round INTEGER NOT NULL, first TEXT NOT NULL,
      PRIMARY KEY (story, output, round)
    ) WITHOUT ROWID;
    CREATE TABLE daily_popups (output TEXT NOT NULL, at INTEGER NOT NULL);
    CREATE TABLE neglect (output TEXT PRIMARY KEY, popups INTEGER NOT NULL, at INTEGER NOT NULL) WITHOUT ROWID;
    -- A briefing has what was listed after since, and is due at the first of its times after checked_at.
    CREATE TABLE briefings (
      key TEXT PRIMARY KEY, schedule TEXT NOT NULL, since INTEGER NOT NULL, checked_at INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE briefed (entry INTEGER PRIMARY KEY REFERENCES outbox ON DELETE CASCADE, name TEXT NOT NULL);
    CREATE TABLE publishers (story TEXT PRIMARY KEY, address TEXT NOT NULL) WITHOUT ROWID;
    -- The popups that may still be clicked. server names one run of one notification server.
    CREATE TABLE shown_popups (
      number INTEGER PRIMARY KEY, server TEXT NOT NULL, subject TEXT NOT NULL, urgency TEXT NOT NULL,
      is_paced INTEGER NOT NULL, at INTEGER NOT NULL
    );
    """,
  ]
}
