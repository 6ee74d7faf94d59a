package goap

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
)

// Increment is an effect that adds to a number. Make one with [Add].
type Increment struct {
	delta          float64
	min, max       float64
	hasMin, hasMax bool
}

// Add returns the effect that adds delta, which may be negative, to its key. A
// key that holds no number counts as 0. Integers are added exactly and short
// decimals as decimals, so 0.3 - 0.1 - 0.1 is 0.1.
func Add(delta float64) Increment { return Increment{delta: delta} }

// Min returns i with a floor: a result below x becomes x.
func (i Increment) Min(x float64) Increment {
	i.min, i.hasMin = x, true
	return i
}

// Max returns i with a ceiling: a result above x becomes x.
func (i Increment) Max(x float64) Increment {
	i.max, i.hasMax = x, true
	return i
}

// apply returns the value that i makes of v. The unknown stays unknown.
func (i Increment) apply(v value) value {
	if v.kind == kindOutput {
		return v
	}
	n := v.num.plus(i.delta)
	if floor := (number{f: i.min}); i.hasMin && n.compare(floor) < 0 {
		n = floor
	}
	if ceiling := (number{f: i.max}); i.hasMax && n.compare(ceiling) > 0 {
		n = ceiling
	}
	return numberValue(n)
}

// resolve is apply for Go values: the result has the type of old if it fits.
func (i Increment) resolve(old any) any {
	before := valueOf(old)
	after := i.apply(before)
	if after.kind != kindNumber {
		return old
	}
	switch old.(type) {
	case int:
	case json.Number:
		return json.Number(after.num.String())
	default:
		if before.kind != kindNumber {
			break
		}
		if same := reflect.New(reflect.TypeOf(old)).Elem(); after.num.store(same) {
			if v := same.Interface(); valueOf(v) == after {
				return v
			}
		}
	}
	return after.num.native()
}

func (i Increment) validate() error {
	for _, x := range [...]float64{i.delta, i.min, i.max} {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("add, min and max must be finite numbers, not %v", x)
		}
	}
	if i.hasMin && i.hasMax && i.min > i.max {
		return fmt.Errorf("min %v is above max %v", i.min, i.max)
	}
	return nil
}

// String returns i as it is written in a domain file: {add: -1, min: 0}.
func (i Increment) String() string { return i.format("%s: %v", ", ") }

// MarshalJSON returns i as it is written in a domain file: {"add":-1,"min":0}.
func (i Increment) MarshalJSON() ([]byte, error) {
	if err := i.validate(); err != nil {
		return nil, err
	}
	return []byte(i.format("%q:%v", ",")), nil
}

func (i Increment) format(field, comma string) string {
	s := fmt.Sprintf("{"+field, "add", number{f: i.delta})
	if i.hasMin {
		s += fmt.Sprintf(comma+field, "min", number{f: i.min})
	}
	if i.hasMax {
		s += fmt.Sprintf(comma+field, "max", number{f: i.max})
	}
	return s + "}"
}
