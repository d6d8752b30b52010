package session

import (
	"fmt"
	"hash/fnv"
	"io"
	"reflect"

	"github.com/lanfall-game/lanfall/net/wire"
)

// Fingerprint is a hash of the types in their order: their names, their exported
// fields, and where Wire puts each of those. So two builds whose messages
// differ refuse each other instead of misreading them.
func (t *Types) Fingerprint() uint32 {
	h := fnv.New32a()
	for _, newMessage := range t.makers {
		msg := newMessage()
		value := reflect.ValueOf(msg).Elem()
		fmt.Fprintln(h, value.Type().Name())
		hashEncoding(h, msg)
		probeFields(h, msg, value, 0)
	}
	return h.Sum32()
}

// probeFields sets one field of msg at a time, and hashes its name and the encoding that results.
func probeFields(h io.Writer, msg wire.Message, v reflect.Value, depth int) {
	const maxDepth = 4 // a type may contain itself
	switch {
	case depth > maxDepth:
		return
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() || field.Anonymous {
				fmt.Fprintln(h, field.Name)
				probeFields(h, msg, value, depth+1)
			}
		}
		return
	case !v.CanSet():
		return
	case v.CanInt():
		v.SetInt(1)
	case v.CanUint():
		v.SetUint(1)
	case v.CanFloat():
		v.SetFloat(1)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.String:
		v.SetString("a")
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		probeFields(h, msg, v.Index(0), depth+1)
	case v.Kind() == reflect.Array && v.Len() > 0:
		probeFields(h, msg, v.Index(0), depth+1)
	}
	hashEncoding(h, msg)
	v.SetZero()
}

// hashEncoding adds nothing if Wire does not take such made-up values, which it need not.
func hashEncoding(h io.Writer, msg wire.Message) {
	defer func() { _ = recover() }()
	if b, err := wire.Marshal(msg); err == nil {
		fmt.Fprintf(h, "%x\n", b)
	}
}
