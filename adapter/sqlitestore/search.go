package sqlitestore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/finding"
)

var _ graph.SearchStore = (*Store)(nil)

// Search returns the runs that match a query, the newest first. Text of under three characters has no index.
func (s *Store) Search(ctx context.Context, q graph.Query) (page []graph.RunInfo, _ error) {
	if err := s.catchUp(ctx); err != nil {
		return nil, err
	}
	if finding.Fold(q.Text)+q.FailedAction+q.Cause == "" && !q.NeedsAttention && q.Since.IsZero() && q.Until.IsZero() {
		return s.List(ctx, q.Filter)
	}
	before, err := s.keyOf(ctx, q.After)
	if err != nil {
		return nil, err
	}
	source, key, args := matching(q, before, false)
	err = s.each(ctx, func(rows *sql.Rows) error {
		run, err := scanRun(rows)
		page = append(page, run)
		return err
	}, "SELECT "+runColumns+source+" ORDER BY "+key+" DESC LIMIT ?1", args...)
	return page, err
}

// Failures counts the runs that match a query by how they fail.
func (s *Store) Failures(ctx context.Context, q graph.Query) (failures []graph.Failure, _ error) {
	if err := s.catchUp(ctx); err != nil {
		return nil, err
	}
	source, _, args := matching(q, math.MaxInt64, true)
	err := s.each(ctx, func(rows *sql.Rows) error {
		var f graph.Failure
		err := rows.Scan(&f.Action, &f.Cause, &f.Runs)
		failures = append(failures, f)
		return err
	}, "SELECT failed_action, cause, count(*)"+source+" GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT ?1", args...)
	return failures, err
}

// matching returns the FROM and WHERE of a query, the column in whose order it is quick to read, and the arguments, of
// which the first is the limit. It has few forms, since each is kept as a statement.
func matching(q graph.Query, before int64, failing bool) (source, key string, args []any) {
	if q.Limit <= 0 {
		q.Limit = -1 // none
	}
	since, until := int64(math.MinInt64), int64(math.MaxInt64)
	if !q.Since.IsZero() {
		since = q.Since.Sub(time.Unix(0, 0)).Nanoseconds()
	}
	if !q.Until.IsZero() {
		until = q.Until.Sub(time.Unix(0, 0)).Nanoseconds()
	}
	statuses := ""
	for _, status := range q.Statuses {
		statuses += " " + string(status) + " "
	}
	args = []any{q.Limit, before, since, until, statuses, q.Name, q.Children, q.FailedAction, q.Cause}
	where := ` AND created >= ?3 AND created < ?4 AND (?5 = '' OR instr(?5, ' ' || status || ' ')) AND (?6 = '' OR name = ?6)
		AND (?7 OR root = '') AND (?8 = '' OR failed_action = ?8) AND (?9 = '' OR cause = ?9)`
	if q.Search != "" {
		args = append(args, q.Search)
		where += " AND (instr(lower(id), lower(?10)) OR instr(lower(name), lower(?10)))"
	}
	source, key = " FROM runs", "pk"
	if failing = failing || q.FailedAction+q.Cause != ""; failing {
		source, where = " FROM runs INDEXED BY runs_that_fail", where+" AND cause <> ''"
	}
	if q.NeedsAttention {
		source, where = " FROM runs INDEXED BY runs_that_need_attention", where+" AND attention"
	}
	if text := finding.Fold(q.Text); text != "" {
		args = append(args, "*"+strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(text)+"*")
		where += fmt.Sprintf(" AND texts.text GLOB ?%d", len(args))
		if q.NeedsAttention { // those are few
			source += " CROSS JOIN texts ON texts.rowid = pk"
			where = strings.Replace(where, "texts.text GLOB", "+texts.text GLOB", 1)
		} else {
			source, key = " FROM texts CROSS JOIN runs ON pk = texts.rowid", "texts.rowid"
		}
	}
	return source + " WHERE " + key + " < ?2" + where, key, args
}

// addText adds to the text of a run, unless it has that already, or is full. It is part of a change.
func addText(w *writer, key int, text string) error {
	if text == "" {
		return nil
	}
	var have string
	switch found, err := w.get("SELECT text FROM texts WHERE rowid = ?", []any{key}, &have); {
	case err != nil:
		return err
	case !found:
		return w.exec("INSERT INTO texts (rowid, text) VALUES (?, ?)", key, text)
	case len(have) >= 2*finding.MaxText || strings.Contains(have, text):
		return nil
	}
	return w.exec("UPDATE texts SET text = ? WHERE rowid = ?", have+text, key)
}

// catchUp makes the runs of an earlier format searchable, the newest first. What it has done stays if it is interrupted.
func (s *Store) catchUp(ctx context.Context) error {
	type old struct {
		graph.RunInfo
		key  int
		text string
	}
	for {
		var runs []old
		err := s.each(ctx, func(rows *sql.Rows) (err error) {
			var run old
			run.RunInfo, err = scanRun(rows, &run.key)
			runs = append(runs, run)
			return err
		}, "SELECT "+runColumns+", pk FROM runs WHERE pk <= (SELECT pk FROM unsearched) ORDER BY pk DESC LIMIT 200")
		if err != nil || len(runs) == 0 {
			return err
		}
		for i, run := range runs {
			journal, err := s.Journal(ctx, run.ID)
			if err != nil && !errors.Is(err, ErrDamaged) && !errors.Is(err, event.ErrNewer) && !errors.Is(err, graph.ErrNotFound) {
				return err
			}
			runs[i].RunInfo, runs[i].text = finding.Complete(run.RunInfo, journal), finding.Fold(run.ID)+"\n"+finding.Text(journal)
		}
		err = s.writer.do(func() error {
			for _, run := range runs {
				// A run that has been written since has all but its text.
				err := s.writer.exec("UPDATE runs SET failed_action = ?, cause = ?, attention = ? WHERE pk = ? AND updated = ?",
					run.FailedAction, run.Cause, run.NeedsAttention, run.key, run.Updated.UnixNano())
				if err == nil {
					err = s.writer.exec("INSERT OR REPLACE INTO texts (rowid, text) SELECT pk, ? FROM runs WHERE pk = ? AND id = ?", run.text, run.key, run.ID)
				}
				if err != nil {
					return err
				}
			}
			return s.writer.exec("UPDATE unsearched SET pk = min(pk, ?)", runs[len(runs)-1].key-1)
		})
		if err != nil {
			return s.explain(err)
		}
	}
}
