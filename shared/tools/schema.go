package tools

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// SchemaOf returns the JSON Schema of a struct type, less the optional fields that are tagged `jsonschema:"-"`.
// It panics on a type that JSON cannot hold, which is a mistake in the source and not in any input.
func SchemaOf[T any]() json.RawMessage {
	schema, isKnown := schemas.Load(reflect.TypeFor[T]())
	if !isKnown {
		schema, _ = schemas.LoadOrStore(reflect.TypeFor[T](), deriveSchema[T]())
	}
	return slices.Clone(schema.(json.RawMessage))
}

// schemas holds the schema of each type that was asked for, since every conversation needs the same few.
var schemas sync.Map

func deriveSchema[T any]() json.RawMessage {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(fmt.Sprintf("schema of %T: %v", *new(T), err))
	}
	simplify(schema)
	raw, err := json.Marshal(schema)
	if err != nil {
		panic(fmt.Sprintf("schema of %T: %v", *new(T), err))
	}
	return raw
}

// simplify drops what costs tokens and what small model servers reject: nullable types and closed objects.
func simplify(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	if schema.Type == "object" && schema.AdditionalProperties != nil && schema.AdditionalProperties.Not != nil {
		schema.AdditionalProperties = nil
		if schema.Properties == nil {
			schema.Properties = map[string]*jsonschema.Schema{}
		}
	}
	schema.Minimum, schema.Maximum = nil, nil
	simplify(schema.Items)
	for name, property := range schema.Properties {
		if property.Description == "-" {
			delete(schema.Properties, name)
		}
		simplify(property)
	}
}
