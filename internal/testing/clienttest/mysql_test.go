package clienttest

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"sync/atomic"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mysqlStandIn speaks just enough of MySQL's protocol to let anyone log in. It counts the first statement, and answers
// with the reply, or hangs up if that is empty.
func mysqlStandIn(t *testing.T, statements *atomic.Int32, reply string) string {
	const (
		greeting = "\x0a8.0.0\x00" + "\x01\x00\x00\x00" + "12345678\x00" + // the versions, the connection's id, and a salt
			"\x00\x82" + "\x21\x02\x00" + "\x08\x00" + // protocol 4.1 with a secure login, the charset and status, and plugins
			"\x15\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + "123456789012\x00" + "mysql_native_password\x00"
		ok = "\x00\x00\x00\x02\x00\x00\x00"
	)
	return serve(t, func(conn net.Conn) {
		send := func(sequence byte, payload string) {
			_, _ = conn.Write(append([]byte{byte(len(payload)), 0, 0, sequence}, payload...))
		}
		receive := func() bool {
			var header [4]byte
			if _, err := io.ReadFull(conn, header[:]); err != nil {
				return false
			}
			_, err := io.CopyN(io.Discard, conn, int64(binary.LittleEndian.Uint16(header[:])))
			return err == nil
		}
		send(0, greeting)
		if !receive() {
			return
		}
		send(2, ok)
		if !receive() {
			return
		}
		statements.Add(1)
		if reply != "" {
			send(1, reply)
		}
	})
}

func TestMySQL(t *testing.T) {
	require.NoError(t, mysql.SetLogger(&mysql.NopLogger{}))
	run := throughSQL("mysql", func(address string) string { return "shop@tcp(" + address + ")/" }, onPool)
	pay := func(address string) func(context.Context) error {
		return func(ctx context.Context) error { return run(ctx, address, "insert into charges values (5)") }
	}
	failure := func(number uint16, state string) string {
		return string(binary.LittleEndian.AppendUint16([]byte{0xff}, number)) + "#" + state + "no"
	}
	for name, c := range map[string]struct {
		reply string
		want  order
	}{
		"the reply is dropped":     {"", inDoubt},
		"the server shuts down":    {failure(1053, "08S01"), inDoubt},
		"a read fails":             {failure(1158, "08S01"), inDoubt},
		"the connection is killed": {failure(1927, "70100"), inDoubt},
		"too many connections":     {failure(1040, "08004"), declined},
		"a duplicate key":          {failure(1062, "23000"), declined},
	} {
		t.Run(name, func(t *testing.T) {
			var statements atomic.Int32
			checkOut(t, c.want, pay(mysqlStandIn(t, &statements, c.reply)))
			assert.EqualValues(t, 1, statements.Load())
		})
	}
	t.Run("no connection", func(t *testing.T) { checkOut(t, refused, pay(closedAddress(t))) })
}
