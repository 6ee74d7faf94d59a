package qos

import (
	"database/sql/driver"
	"errors"
	"reflect"
	"regexp"
	"strings"
)

// lostDatabase reports whether err is a driver's word for a connection that broke, perhaps after a commit. The drivers
// are known by their methods, type names and fixed messages, so that none is linked.
//
//nolint:errorlint // It looks at one link of a chain.
func lostDatabase(err error) bool {
	if err == driver.ErrBadConn {
		return true // it should mean that nothing was sent, but lib/pq returns it for a reply that never came
	}
	if server, ok := err.(interface{ SQLState() string }); ok { // pgx and lib/pq
		return lostState(server.SQLState())
	}
	if typeName(err) == "*mysql.MySQLError" {
		parts := mysqlError.FindStringSubmatch(err.Error())
		return parts != nil && (lostMySQLNumber(parts[1]) || lostState(parts[2]))
	}
	if errors.Unwrap(err) != nil {
		return false
	}
	message := err.Error()
	return message == "invalid connection" || message == "conn closed" // mysql.ErrInvalidConn and pgconn.ErrConnClosed
}

// mysqlError captures the number and the SQLSTATE, which a server need not send.
var mysqlError = regexp.MustCompile(`^Error (\d+)(?: \((\w{5})\))?:`)

func lostState(sqlState string) bool {
	switch sqlState {
	case "08001", "08004": // the connection could not be made, or was rejected
		return false
	case "57P01", "57P02", "40003": // admin shutdown, crash shutdown, statement completion unknown
		return true
	}
	return strings.HasPrefix(sqlState, "08") // the class of connection exceptions
}

func lostMySQLNumber(number string) bool {
	switch number {
	case "1053", "1927", "2006", "2013": // shutdown, connection killed, and a proxy's "gone away" and "lost connection"
		return true
	}
	return false
}

func typeName(err error) string { return reflect.TypeOf(err).String() }
