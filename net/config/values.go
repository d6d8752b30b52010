package config

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"
)

// String declares a token of text, of low to high bytes.
func (s *Set) String(v *string, name string, low, high int) {
	declare(s, v, name, func(st statement) (string, error) {
		it, err := st.single()
		if err != nil {
			return "", err
		}
		if len(it.text) < low || len(it.text) > high {
			return "", fmt.Errorf("the text is %d bytes long: use %d to %d", len(it.text), low, high)
		}
		return it.text, it.check()
	})
}

// Choice declares a token that is one of the options, in any letter case.
func (s *Set) Choice(v *string, name string, options ...string) {
	declare(s, v, name, func(st statement) (string, error) {
		word, err := st.word()
		if err != nil {
			return "", err
		}
		for _, option := range options {
			if strings.EqualFold(word, option) {
				return option, nil
			}
		}
		return "", fmt.Errorf("%.60q is not one of %s", word, strings.Join(options, ", "))
	})
}

// List declares a token of at most limit texts with commas between them.
// No value, or "" alone, is the empty list.
func (s *Set) List(v *[]string, name string, limit int) {
	declare(s, v, name, func(st statement) ([]string, error) {
		list := []string{}
		for _, it := range st.items {
			if err := it.check(); err != nil {
				return nil, err
			}
			if it.text != "" {
				list = append(list, it.text)
			}
		}
		if len(list) > limit {
			return nil, fmt.Errorf("the list has %d entries: use at most %d", len(list), limit)
		}
		return list, nil
	})
}

// Bool declares a token that is true or false. Yes, no, on, off, 1 and 0 will do too.
func (s *Set) Bool(v *bool, name string) {
	declare(s, v, name, func(st statement) (bool, error) {
		word, err := st.word()
		switch word {
		case "true", "yes", "on", "1":
			return true, nil
		case "false", "no", "off", "0":
			return false, nil
		}
		if err == nil {
			err = fmt.Errorf("%.60q is neither true nor false", word)
		}
		return false, err
	})
}

var (
	wholeNumber = regexp.MustCompile(`^([+-]?)(0x[0-9a-f]+|0b[01]+|[0-9]+(?:['’_][0-9]{3})*)(?:\.0{1,2}|u?l{0,2})$`)
	noGrouping  = strings.NewReplacer("'", "", "’", "", "_", "")
)

// Int declares a token that is a whole number from low to high.
func Int[T ~int | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32](s *Set, v *T, name string, low, high T) {
	declare(s, v, name, func(st statement) (T, error) {
		word, err := st.word()
		if err != nil {
			return 0, err
		}
		m := wholeNumber.FindStringSubmatch(word)
		if m == nil || len(word) > 60 {
			return 0, fmt.Errorf("%.60q is not a whole number: write one from %d to %d, in digits alone", word, low, high)
		}
		digits := noGrouping.Replace(m[2])
		if rest := strings.TrimLeft(digits, "0"); len(rest) < len(digits) && rest != "" && unicode.IsDigit(rune(rest[0])) {
			if len(rest) > 1 {
				return 0, fmt.Errorf("%s could be decimal or octal: remove the leading zero", word)
			}
			digits = rest
		}
		n, ok := new(big.Int).SetString(m[1]+digits, 0)
		if !ok || !n.IsInt64() || n.Int64() < int64(low) || n.Int64() > int64(high) {
			return 0, fmt.Errorf("%s is out of range: use %d to %d", word, low, high)
		}
		return T(n.Int64()), nil
	})
}

var (
	timeSpan    = regexp.MustCompile(`^([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)) *([a-z]*)$`)
	splitNumber = regexp.MustCompile(`[0-9.] +[0-9.]`)
	timeUnits   = map[string]time.Duration{
		"ms": time.Millisecond, "millisecond": time.Millisecond,
		"s": time.Second, "sec": time.Second, "second": time.Second,
		"m": time.Minute, "min": time.Minute, "minute": time.Minute,
		"h": time.Hour, "hour": time.Hour,
	}
)

// Duration declares a token that is a time from low to high, such as 250ms,
// 5 s or 1m30s. A bare number counts in unit.
func (s *Set) Duration(v *time.Duration, name string, unit, low, high time.Duration) {
	declare(s, v, name, func(st statement) (time.Duration, error) {
		word, err := st.word()
		if err != nil {
			return 0, err
		}
		span, ok := parseSpan(word, unit)
		if !ok {
			return 0, fmt.Errorf("%.60q is not a time: write it like 250ms, 1.5s or 10m", word)
		}
		if span < float64(low) || span > float64(high) {
			return 0, fmt.Errorf("%.60s is out of range: use %v to %v (a bare number counts in %v)", word, low, high, unit)
		}
		return time.Duration(span + 0.5), nil
	}).show = func() any { return v.Seconds() }
}

// parseSpan returns nanoseconds, as a float so that no size overflows.
func parseSpan(word string, unit time.Duration) (float64, bool) {
	m := timeSpan.FindStringSubmatch(word)
	if m == nil {
		d, err := time.ParseDuration(strings.ReplaceAll(word, " ", ""))
		return float64(d), err == nil && !splitNumber.MatchString(word)
	}
	if suffix := m[2]; suffix != "" && suffix != "f" { // 2.5f is C++
		if unit = timeUnits[suffix]; unit == 0 && len(suffix) > 3 {
			unit = timeUnits[strings.TrimSuffix(suffix, "s")]
		}
	}
	n, err := strconv.ParseFloat(m[1], 64)
	return n * float64(unit), err == nil && unit != 0
}

func (st statement) single() (item, error) {
	switch len(st.items) {
	case 0:
		return item{}, errors.New(`the value is missing: write one after the =, or "" for empty text, or remove the line`)
	case 1:
		return st.items[0], nil
	}
	return item{}, errors.New("expected one value, but there is a comma: put quotes around text, and write numbers like 6172 or 1.5")
}

var plainSigns = strings.NewReplacer("−", "-", "–", "-", "—", "-")

// word returns a value that is not free text, so that its case and its typography do not matter.
func (st statement) word() (string, error) {
	it, err := st.single()
	return plainSigns.Replace(strings.ToLower(width.Fold.String(strings.TrimSpace(it.text)))), err
}

// check refuses text that may not be what its writer meant.
func (it item) check() error {
	if it.clipped {
		return fmt.Errorf("cannot tell whether a comment begins after %.60q: put quotes around the value", it.text)
	}
	if strings.ContainsFunc(it.text, unicode.IsControl) {
		return fmt.Errorf("%.60q holds a control character: type it again", it.text)
	}
	return nil
}
