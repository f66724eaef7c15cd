package jar

import (
	"errors"
	"fmt"
	"strings"

	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/java"
)

// Class is what a class file's constant pool says.
type Class struct {
	Name, Super string
	// Strings are its string literals, and Methods those that it refers to.
	Strings []string
	Methods []java.Member
}

// The kinds of constant that are read.
const (
	kindText            = 1
	kindClass           = 7
	kindString          = 8
	kindMethod          = 10
	kindInterfaceMethod = 11
)

type constant struct {
	kind          uint8
	first, second uint16
	text          string
}

type pool []constant

func (p pool) at(index uint16) constant {
	if int(index) >= len(p) {
		return constant{}
	}
	return p[index]
}

// names gives, for the index of a Class or NameAndType constant, its text in a form. Each text is put in that form
// once, since any number of constants can share it.
func (p pool) names(form func(string) string) func(index uint16) string {
	made := map[uint16]string{}
	return func(index uint16) string {
		at := p.at(index).first
		name, ok := made[at]
		if !ok {
			text := p.at(at).text
			name = form(text[:min(len(text), extent.MaxName)])
			made[at] = name
		}
		return name
	}
}

func sourceName(internal string) string {
	if internal != "" && internal[0] != '[' {
		internal = "L" + internal + ";" // Otherwise a class named I would read as int.
	}
	return java.Name(internal)
}

// ParseClass reads a class file.
func ParseClass(data []byte) (Class, error) {
	c := extent.Big(data, 0)
	if c.U32() != 0xcafebabe {
		return Class{}, errors.New("it is not a class file")
	}
	c.U32()
	constants, err := readPool(c)
	if err != nil {
		return Class{}, err
	}
	c.U16()
	// A copy does not keep a long text in memory.
	className, methodName := constants.names(sourceName), constants.names(strings.Clone)
	class := Class{Name: className(c.U16()), Super: className(c.U16())}
	if c.Short {
		return Class{}, errors.New("it is cut off")
	}
	listed, referred := map[uint16]bool{}, map[[2]uint16]bool{}
	for _, entry := range constants {
		switch {
		case entry.kind == kindString && !listed[entry.first]:
			listed[entry.first] = true
			class.Strings = append(class.Strings, constants.at(entry.first).text)
		case entry.kind == kindMethod || entry.kind == kindInterfaceMethod:
			if texts := [2]uint16{constants.at(entry.first).first, constants.at(entry.second).first}; !referred[texts] {
				referred[texts] = true
				class.Methods = append(class.Methods, java.Member{Class: className(entry.first), Name: methodName(entry.second)})
			}
		}
	}
	return class, nil
}

func readPool(c *extent.Cursor) (pool, error) {
	constants := pool{{}}
	for count := int(c.U16()); len(constants) < count; {
		entry := constant{kind: c.U8()}
		switch entry.kind {
		case kindText:
			entry.text = java.Text(c.Take(uint64(c.U16())))
		case kindClass, kindString, 16, 19, 20:
			entry.first = c.U16()
		case kindMethod, kindInterfaceMethod, 3, 4, 9, 12, 17, 18:
			entry.first, entry.second = c.U16(), c.U16()
		case 5, 6: // A long or a double takes two places.
			c.U64()
			constants = append(constants, constant{})
		case 15:
			c.Take(3)
		default:
			if !c.Short {
				return nil, fmt.Errorf("it has a constant of the unknown kind %d", entry.kind)
			}
		}
		if c.Short {
			return nil, errors.New("it is cut off")
		}
		constants = append(constants, entry)
	}
	return constants, nil
}
