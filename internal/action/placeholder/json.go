package placeholder

// A JSON makes a JSON value. Placeholders are filled in before encoding, so no value can change the structure.
type JSON func(*Scope) (any, error)

// JSONString makes a string, unless t is one placeholder, whose value keeps its type.
func JSONString(t Template) JSON {
	if len(t) == 1 {
		return func(s *Scope) (any, error) { return s.value(t[0]) }
	}
	return func(s *Scope) (any, error) { return s.Fill(t) }
}

// JSONList makes a list.
func JSONList(items []JSON) JSON {
	return func(s *Scope) (_ any, err error) {
		list := make([]any, len(items))
		for i, item := range items {
			if list[i], err = item(s); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
}

// JSONObject makes an object.
func JSONObject(fields map[string]JSON) JSON {
	return func(s *Scope) (_ any, err error) {
		object := make(map[string]any, len(fields))
		for name, field := range fields {
			if object[name], err = field(s); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
}
