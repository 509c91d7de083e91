/// The step from format 4 to format 5, which makes every table anew.
enum FifthFormat {
  static func migrate(_ database: Database) throws(StoreError) {
    let tables: [String] = try database.names(of: "table")
    try database.dropAll("trigger")
    try database.dropAll("index")
    for table in tables { try database.run("ALTER TABLE \(name: table) RENAME TO \(name: "old_" + table)") }
    try database.execute(script: Schema.tables + copy)
    for table in tables { try database.run("DROP TABLE \(name: "old_" + table)") }
    try database.rebuildDerived()
    try database.learnFromSaves()
  }

  private static let copy: String = """
    CREATE INDEX old_events_story ON old_events (story);

    INSERT INTO feeds (id, name, configured_at, baseline, thresholds, setup, last_poll, last_success, not_before, gap_at,
        moved_since, failing_since, failures, unreachable, gone_since, reported, error, moved_to, memo)
      SELECT id, name, configured_at, baseline, thresholds, setup, last_poll, last_success, not_before, gap_at,
        moved_since, failing_since, failures, unreachable, gone_since, reported, error, moved_to, memo
      FROM old_feeds LEFT JOIN old_feed_fates ON feed = id;
    INSERT OR IGNORE INTO feeds (name)
      SELECT feed FROM old_stories UNION SELECT feed FROM old_announcements UNION SELECT feed FROM old_inbox
      UNION SELECT feed FROM old_told UNION SELECT feed FROM old_outbox;

    INSERT INTO outputs (name, identity, configured_at, last_unmatched, ignored_popups, ignored_at)
      SELECT names.name, identity, configured_at, last_unmatched, neglect.popups, neglect.at
      FROM (SELECT name FROM old_outputs UNION SELECT name FROM old_output_identities UNION SELECT output FROM old_outbox
        UNION SELECT output FROM old_told WHERE output != '' UNION SELECT output FROM old_notice_outbox) AS names
      LEFT JOIN old_outputs USING (name) LEFT JOIN old_output_identities USING (name)
      LEFT JOIN old_neglect AS neglect ON neglect.output = names.name;

    INSERT INTO ids (key) SELECT id FROM old_stories ORDER BY rowid;
    INSERT OR IGNORE INTO ids (key)
      SELECT story FROM old_seen UNION SELECT story FROM old_told UNION SELECT story FROM old_milestones
      UNION SELECT story FROM old_events;

    INSERT INTO stories (id, feed, rank, link, first_at, last_at, time, score, comments, kind, title, url, discussion,
        authors, tags, image, publisher, text)
      SELECT ids.id, feeds.id, rank, link, first_at, last_at, time, score, comments, kind, title, url,
        coalesce(discussion, iif(key GLOB 'hn:*', 'https://news.ycombinator.com/item?id=' || substr(key, 4), NULL)),
        author || coalesce(char(10) || coauthors, ''), tags, image, address, text
      FROM old_stories AS old JOIN ids ON key = old.id JOIN feeds ON name = old.feed
      LEFT JOIN old_story_names AS names ON names.story = key LEFT JOIN old_publishers AS publishers ON publishers.story = key;
    UPDATE stories SET is_post = 1 WHERE id IN (SELECT id FROM ids WHERE key GLOB 'mastodon:*' OR key GLOB 'bluesky:*');

    -- Format 4 kept the poll's verdict only in its words for `why`.
    INSERT INTO seen (story, feed, first_at, left_at, arrival, follow_up, follow_up_since, follow_up_due, armed, likeness,
        alias, signature_link, signature_path, signature_title, signature_text, signature_time, versions)
      SELECT ids.id, old.feed, first_at, old.left_at,
        coalesce((SELECT CASE
            WHEN event.text GLOB '*: not announced: it is dated well before*' THEN 'archive'
            WHEN event.text GLOB '*: not announced: the feed was empty*' THEN 'archive'
            WHEN event.text GLOB '*: it is not new: an entry with its link*' THEN 'twin'
            WHEN event.text GLOB '*: it is dead or deleted' THEN 'gone' END AS verdict
          FROM old_events AS event WHERE event.story = key AND verdict IS NOT NULL), iif(in_baseline, 'baseline', 'news')),
        purpose, since, due, armed, likeness, alias, link, path, title, marks.text, time,
        (SELECT group_concat(version, char(10)) FROM old_versions WHERE story = key)
      FROM old_seen AS old JOIN ids ON key = old.story
      LEFT JOIN old_follow_ups USING (feed, story) LEFT JOIN old_entry_marks AS marks USING (feed, story);
    INSERT INTO milestones SELECT id, milestone, baseline_round FROM old_milestones JOIN ids ON key = story;
    INSERT INTO events SELECT id, at, subject, text FROM old_events JOIN ids ON key = story ORDER BY old_events.rowid;

    -- Format 4 told a cause's kind by its name. A saved story may have outlived its announcements, and a story that
    -- a later briefing took over was queued in a round that has none.
    CREATE TEMP TABLE matches AS
      WITH written (story, round, feed, at, rules, keywords, topics, is_update, entry, sequence) AS (
        SELECT story, 0, feed, at, rules, keywords, topics, is_update, NULL, 0 FROM old_inbox
          WHERE story NOT IN (SELECT story FROM old_announcements)
        UNION ALL SELECT story, round, feed, at, rules, keywords, topics, old_updates.story IS NOT NULL, NULL, a.rowid
          FROM old_announcements AS a LEFT JOIN old_matched_terms USING (story, round) LEFT JOIN old_updates USING (story, round)
        UNION ALL SELECT story, round, feed, queued_at, rules, keywords, topics, old_updates.story IS NOT NULL, id, id
          FROM old_outbox LEFT JOIN old_matched_terms USING (story, round) LEFT JOIN old_updates USING (story, round)
      ), lines AS (
        SELECT *, CASE
          WHEN entry IN (SELECT entry FROM old_briefed) OR EXISTS (SELECT 1 FROM old_events AS event
            WHERE event.story = written.story AND event.text = 'chosen for the briefing "' || rules || '"')
          THEN 'briefing ' ELSE 'rule ' END AS kind
        FROM written
      )
      SELECT story, round, feed, at, is_update, entry, sequence, iif(rules = '', '', trim(
        replace(replace(char(10) || kind || replace(rules, char(10), char(10) || kind) || char(10),
          char(10) || 'rule keywords' || char(10), char(10) || 'list keywords' || char(10)),
          char(10) || 'rule topics' || char(10), char(10) || 'list topics' || char(10))
        || iif(keywords != '', 'keyword ' || replace(keywords, char(10), char(10) || 'keyword ') || char(10), '')
        || iif(topics != '', 'topic ' || replace(topics, char(10), char(10) || 'topic '), ''), char(10))) AS causes
      FROM lines;
    INSERT INTO announcements (story, round, feed, at, is_update, causes)
      SELECT ids.id, round, feeds.id, at, is_update, causes
      FROM matches JOIN ids ON key = story JOIN feeds ON name = feed WHERE entry IS NULL ORDER BY sequence, at;

    -- told had one row for all that an output got of a story, queued or not, and even if it was opened meanwhile.
    INSERT INTO deliveries (story, round, output, feed, at, link, likeness, state, reason, first)
      WITH rounds AS (
        SELECT story, output, first_round AS round FROM old_told UNION SELECT story, output, last_round FROM old_told
        UNION SELECT story, output, round FROM old_told JOIN old_announcements USING (story)
          WHERE round BETWEEN first_round AND last_round
        EXCEPT SELECT story, output, round FROM old_outbox
      ), judged AS (
        SELECT *, round = last_round AND EXISTS (SELECT 1 FROM old_events AS event WHERE event.story = rounds.story
          AND event.at >= told.at AND text = 'not sent to ' || output || ': it was opened while it waited') AS was_read
        FROM rounds JOIN old_told AS told USING (story, output) LEFT JOIN old_grouped USING (story, output, round)
      )
      SELECT ids.id, round, outputs.id, feeds.id, iif(round = last_round, at, min(at, round / 1000)), link, likeness,
        iif(was_read, 'dropped', 'delivered'), iif(was_read, 'read', NULL), (SELECT id FROM ids WHERE key = first)
      FROM judged JOIN ids ON key = story JOIN feeds ON feeds.name = feed LEFT JOIN outputs ON outputs.name = output
      ORDER BY round;
    INSERT INTO deliveries (story, round, output, feed, at, link, likeness, state, first, due, briefing, urgency, sound,
        is_update, is_diverted, was_read, is_over_budget, attempts, parked_under, causes, reason)
      SELECT ids.id, old.round, outputs.id, feeds.id, queued_at, told.link, likeness,
        iif(parked_under IS NULL, 'queued', 'parked'), (SELECT id FROM ids WHERE key = grouped.first),
        iif(grouped.first IS NULL, NULL, queued_at + 12 * 3600000), '1 ' || briefed.name, urgency, sound, is_update,
        for_printing, (SELECT opened_at > queued_at FROM old_inbox WHERE story = old.story), over_budget, attempts,
        parked_under, causes, waiting_for
      FROM matches JOIN old_outbox AS old ON old.id = matches.entry JOIN ids ON key = old.story
      JOIN feeds ON feeds.name = old.feed JOIN outputs ON outputs.name = old.output
      LEFT JOIN old_told AS told ON (told.story, told.output) = (old.story, old.output)
      LEFT JOIN old_grouped AS grouped ON (grouped.story, grouped.output, grouped.round) = (old.story, old.output, old.round)
      LEFT JOIN old_briefed AS briefed ON briefed.entry = old.id
      ORDER BY old.id;
    DROP TABLE matches;

    INSERT INTO inbox (place, story, feed, at, is_read, is_saved, opened_at, link, first)
      SELECT place, ids.id, feeds.id, at, is_read, is_saved, opened_at, link, (SELECT id FROM ids WHERE key = first)
      FROM old_inbox JOIN ids ON key = story JOIN feeds ON name = feed;
    INSERT INTO headlines SELECT word, at, id, 0, 0 FROM old_headlines JOIN ids ON key = story;
    INSERT INTO briefings SELECT key, schedule, since, checked_at FROM old_briefings;

    INSERT INTO notices SELECT topic, raised_at, is_reply, title, body FROM old_notices ORDER BY rowid;
    INSERT INTO notice_outbox SELECT topic, id FROM old_notice_outbox JOIN outputs ON name = output;
    INSERT INTO popups SELECT id, at, 1, 0 FROM old_popups JOIN outputs ON name = output;
    INSERT INTO popups SELECT id, at, 0, 1 FROM old_daily_popups JOIN outputs ON name = output;
    INSERT INTO shown_popups SELECT number, at, is_paced, urgency, server, subject FROM old_shown_popups;
    INSERT INTO digests SELECT id, at, title, stories FROM old_digests;
    INSERT INTO backoffs SELECT server, until, is_requested FROM old_rests;
    INSERT INTO quota_requests SELECT quota, at FROM old_quota_requests ORDER BY rowid;
    INSERT INTO muted_sites SELECT site FROM old_muted_sites;
    INSERT INTO facts SELECT name, value FROM old_facts;
    """
}
