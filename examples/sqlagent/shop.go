package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	_ "modernc.org/sqlite"
)

const schema = `CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, unit_price INTEGER);
CREATE TABLE sales (product_id INTEGER REFERENCES products, quantity INTEGER);`

func openShop(ctx context.Context) (*sql.DB, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // each connection would have a database of its own
	_, err = db.ExecContext(ctx, schema+`
		INSERT INTO products VALUES (1, 'lamp', 30), (2, 'desk', 200);
		INSERT INTO sales VALUES (1, 2), (2, 1), (1, 3);
		PRAGMA query_only = true;`)
	return db, err
}

// selectRows runs a model's SQL. As a subquery with no semicolon, it can only read.
func selectRows(ctx context.Context, db *sql.DB, query string) ([]string, error) {
	if query = strings.TrimRight(query, "; \n"); strings.Contains(query, ";") {
		return nil, errors.New("write one statement")
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	rows, err := db.QueryContext(ctx, "SELECT * FROM ("+query+"\n) LIMIT 100")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}

	var found []string
	for rows.Next() {
		values, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		found = append(found, fmt.Sprint(values))
	}
	if err := rows.Err(); err != nil || found != nil {
		return found, err
	}
	return nil, errors.New("the query returns no rows")
}
