package goap

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
)

type kind uint8

const (
	kindAbsent kind = iota
	kindFalse
	kindTrue
	kindNumber
	kindString
	kindNaN
	kindPayload // anything that is not a scalar
	kindOutput  // the placeholder for a produced value
)

// value is all that a condition can see of a Go value. It is comparable.
type value struct {
	kind kind
	num  number
	str  string
}

func valueOf(v any) value {
	switch v := v.(type) {
	case nil:
		return value{}
	case bool:
		return boolValue(v)
	case string:
		return value{kind: kindString, str: v}
	case int:
		return numberValue(intNumber(int64(v)))
	case float64:
		return numberValue(number{f: v})
	case json.Number:
		if n, ok := parseNumber(string(v)); ok {
			return numberValue(n)
		}
	case Output:
		return value{kind: kindOutput}
	}
	switch r := reflect.ValueOf(v); {
	case r.Kind() == reflect.Bool:
		return boolValue(r.Bool())
	case r.Kind() == reflect.String:
		return value{kind: kindString, str: r.String()}
	case r.CanInt():
		return numberValue(intNumber(r.Int()))
	case r.CanUint():
		return numberValue(uintNumber(r.Uint()))
	case r.Kind() == reflect.Float32:
		return numberValue(float32Number(float32(r.Float())))
	case r.Kind() == reflect.Float64:
		return numberValue(number{f: r.Float()})
	}
	return value{kind: kindPayload}
}

func boolValue(b bool) value {
	if b {
		return value{kind: kindTrue}
	}
	return value{kind: kindFalse}
}

func numberValue(n number) value {
	if math.IsNaN(n.f) {
		return value{kind: kindNaN}
	}
	return value{kind: kindNumber, num: n}
}

// zero reports whether v is one of the values that a missing key equals.
func (v value) zero() bool {
	return v.kind <= kindFalse || v.kind == kindNumber && v.num == number{}
}

// numeric reports whether v.num is meaningful: a missing key counts as 0.
func (v value) numeric() bool { return v.kind == kindNumber || v.kind == kindAbsent }

// comparable reports whether v may stand in a condition.
func (v value) comparable() bool { return v.kind <= kindString }

// matches reports whether v meets a condition that asks for the literal want.
// A missing key matches false and 0, but only a missing key matches nil.
func (v value) matches(want value) bool {
	return v == want && v.comparable() || v.kind == kindAbsent && want.zero()
}

// String returns v as it is written in a domain file.
func (v value) String() string {
	switch v.kind {
	case kindAbsent:
		return "null"
	case kindFalse:
		return "false"
	case kindTrue:
		return "true"
	case kindNumber:
		return v.num.String()
	case kindString:
		return strconv.Quote(v.str)
	case kindNaN:
		return "NaN"
	case kindOutput:
		return "a produced value"
	default:
		return "a value that is not a scalar"
	}
}

// Equal reports whether a and b are the same value of a [State].
//
// Nil stands for a missing key, and equals false and 0; false does not equal 0.
// Numbers are compared by value whatever their type, and NaN equals itself.
// Named types equal their underlying bool, string or number. Everything else is
// payload, and is compared by [reflect.DeepEqual].
func Equal(a, b any) bool {
	x, y := valueOf(a), valueOf(b)
	switch {
	case x.kind == kindAbsent:
		return y.zero()
	case y.kind == kindAbsent:
		return x.zero()
	case x.kind == kindPayload:
		return y.kind == kindPayload && reflect.DeepEqual(a, b)
	}
	return x == y
}
