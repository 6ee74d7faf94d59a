package value

import (
	"fmt"
	"math"
)

// Increment adds Delta to a number, and clamps the sum to the limits that it has.
type Increment struct {
	Delta, Floor, Ceiling float64
	HasFloor, HasCeiling  bool
}

// Apply returns the value that i makes of v. The unknown stays unknown.
func (i Increment) Apply(v Value) Value {
	if v.Kind == KindOutput {
		return v
	}
	n := v.Num.plus(i.Delta)
	if floor := (Number{Float: i.Floor}); i.HasFloor && n.compare(floor) < 0 {
		n = floor
	}
	if ceiling := (Number{Float: i.Ceiling}); i.HasCeiling && n.compare(ceiling) > 0 {
		n = ceiling
	}
	return numberValue(n)
}

// At returns what an increment makes of x, which may be infinite.
func (i Increment) At(x float64) float64 { return i.Apply(numberValue(Number{Float: x})).Num.Float }

// Validate says why i cannot be applied, if it cannot.
func (i Increment) Validate() error {
	for _, x := range [...]float64{i.Delta, i.Floor, i.Ceiling} {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("add, min and max must be finite numbers, not %v", x)
		}
	}
	if i.HasFloor && i.HasCeiling && i.Floor > i.Ceiling {
		return fmt.Errorf("min %v is above max %v", i.Floor, i.Ceiling)
	}
	return nil
}

// Format writes i as in a domain file, with the given name and operand in place of add and its number.
func (i Increment) Format(field, comma, name, operand string) string {
	s := fmt.Sprintf("{"+field, name, operand)
	if i.HasFloor {
		s += fmt.Sprintf(comma+field, "min", Number{Float: i.Floor})
	}
	if i.HasCeiling {
		s += fmt.Sprintf(comma+field, "max", Number{Float: i.Ceiling})
	}
	return s + "}"
}
