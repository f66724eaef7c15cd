package document

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/code/unfold"
	"tribunal/shared/coverage"
	"tribunal/shared/detect"
	"tribunal/shared/detect/cmdline"
	"tribunal/shared/detect/traitbook"
	"tribunal/shared/detect/vocabulary"
	"tribunal/shared/formats/script"
	"tribunal/shared/ioc"
	"tribunal/shared/text"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/keyword"
	"tribunal/shared/text/lazy"
)

const (
	// manyDisguises is how many split words no author writes for an ordinary reason, at least one in each disguiseSpan bytes.
	manyDisguises = 6
	disguiseSpan  = 200
	maxExamined   = 16 << 20
	largeBlob     = 4096
	// behaviourSpan is how close together the words of one behaviour must stand.
	behaviourSpan = 16 << 10
	cutMark       = "…"
)

// Layer is text that was decoded from code, statically or by a closed interpreter.
type Layer struct {
	Where string `json:"where,omitempty"`
	// Steps names each decoding, in order.
	Steps []string `json:"steps"`
	Text  string   `json:"text"`
}

// behaviour is an entry with its words in lower case.
type behaviour traitbook.Entry

var behaviours = traitbook.Once(func(book *traitbook.Book) (list []behaviour) {
	for _, e := range book.Entries(traitbook.Behaviours) {
		b := behaviour{ID: e.ID, Addresses: e.Addresses, Lacks: lowered(e.Lacks)}
		for _, line := range e.Needs {
			b.Needs = append(b.Needs, lowered(line))
		}
		list = append(list, b)
	}
	return list
})

func lowered(words []string) (lower []string) {
	for _, word := range words {
		lower = append(lower, text.Lower(word))
	}
	return lower
}

// readCode decodes code of any language, and records what it and its layers hold.
func (f *findings) readCode(source, language, where string) script.Decoding {
	return f.readUnfolded(Unfold(f.file, source, language), source, language, where)
}

func (f *findings) readUnfolded(unfolded unfold.Unfolded, source, language, where string) script.Decoding {
	decoding := unfolded.Decoding
	f.keepEffects(unfolded.Effects, where)
	f.traitOf("script.heavy_obfuscation", where, unfolded.Obfuscation)
	f.Miss(decoding.Unread...)
	plain, isPlain := f.findCommands(source), map[string]bool{}
	for _, trait := range plain {
		isPlain[trait.ID] = true
	}
	isDisguised := decoding.Disguises >= manyDisguises && decoding.Disguises*disguiseSpan >= len(source) || decoding.Disguises >= 100*manyDisguises
	if isDisguised {
		f.trait("script.disguised_strings", where, fmt.Sprintf("%d split words and character codes", decoding.Disguises))
	}
	lower := text.Lower(source)
	texts := []string{source}
	for _, layer := range decoding.Layers {
		f.readLayer(layer, where, isDisguised, isPlain, lower)
		texts = append(texts, layer.Fresh())
	}
	f.readConcepts(where, texts...)
	for _, trait := range plain {
		f.trait(trait.ID, where, trait.Values...)
		for _, value := range trait.Values {
			f.sightInCode(value, where)
		}
	}
	f.readBehaviours(source, lower, where)
	f.readConduct(source, language, where, unfolded)
	for _, code := range texts {
		f.castCompany(code, where)
	}
	for _, layer := range decoding.Layers {
		f.castHidden(layer, where)
	}
	for _, file := range decoding.Files {
		id := "script.encoded_file"
		if file.Kind == "pe" || file.Kind == "elf" || file.Kind == "macho" {
			id = "script.encoded_program"
		}
		f.trait(id, where, fmt.Sprintf("%s, %d bytes, by %s", file.Kind, len(file.Data), strings.Join(file.Steps, ", ")))
	}
	if decoding.Opaque >= largeBlob {
		f.trait("script.opaque_blob", where, fmt.Sprintf("%d encoded bytes of no known kind", decoding.Opaque))
	}
	return decoding
}

// sightInCode is sight for code, where a member such as offset.top looks like a domain, and for an excerpt, whose last word may be cut.
func (f *findings) sightInCode(code, where string) (addresses []string) {
	if strings.HasSuffix(code, cutMark) {
		code = code[:strings.LastIndexAny(code, " \t\n\"'")+1]
	}
	known := len(f.Indicators)
	addresses = f.sight(code, where)
	plain := sync.OnceValue(func() string { return " " + text.Lower(ioc.Refang(code)) + " " })
	added := slices.DeleteFunc(f.Indicators[known:], func(s ioc.Sighting) bool { return s.Type == ioc.Domain && !standsAlone(s.Value, plain()) })
	f.Indicators = f.Indicators[:known+len(added)]
	return addresses
}

// commandWord ends in a command or an option and a blank. What follows a codeKeyword is an expression.
var (
	commandWord = lazy.Regexp(`[a-z] $`)
	codeKeyword = lazy.Regexp(`\b(return|typeof|in|of|case|new|else|delete|await|throw|yield|if|and|or|not|is) $`)
)

// standsAlone reports whether a host is anywhere written as a string, an argument or part of an address.
// The code is refanged, in lower case, and has a blank at each end.
func standsAlone(host, code string) bool {
	parts := strings.Split(code, host)
	for i := 1; i < len(parts); i++ {
		before, after := parts[i-1][max(0, len(parts[i-1])-10):], parts[i]
		if before == "" || after == "" {
			continue
		}
		ends := " \t\r\n\"'/\\:|"
		switch last := before[len(before)-1:]; {
		case strings.Contains(`"'/\@`, last), commandWord().MatchString(before) && !codeKeyword().MatchString(before):
			ends += ");,?"
		case !strings.Contains(" \t\n=", last) || strings.HasPrefix(after, "||"):
			continue
		}
		if strings.Contains(ends, after[:1]) {
			return true
		}
	}
	return false
}

// readConcepts records what some texts are about, taken together.
func (f *findings) readConcepts(where string, texts ...string) {
	found := vocabulary.Reader{Book: f.book}
	for _, content := range texts {
		found.Add(content)
	}
	for _, trait := range found.Traits() {
		f.trait(trait.ID, where, trait.Values...)
	}
}

// findCommands searches a text piece by piece, so that one made only of keywords meets the limit of work.
func (f *findings) findCommands(code string) []detect.Trait {
	const piece, overlap = 64 << 10, 1 << 10
	found := cmdline.Collector{Book: f.book}
	for code != "" {
		if f.examined+found.Examined > maxExamined {
			f.unseen(coverage.Limit, "its commands are past the limit of work")
			break
		}
		end := min(piece, len(code))
		next := end
		if line := strings.LastIndexByte(code[:end], '\n'); end < len(code) && line >= piece/2 {
			end, next = line, line
		} else if end < len(code) {
			next -= overlap
		}
		found.Add(code[:end], nil)
		code = code[next:]
	}
	f.examined += found.Examined
	return found.Traits()
}

// isEncoded tells real encoding from the joining of strings, which hides nothing unless it is overdone.
func isEncoded(layer script.Layer) bool {
	return slices.ContainsFunc(layer.Steps, func(step string) bool {
		return !slices.Contains([]string{"concatenation", "batch variables", "backticks", "replacement", "format operator", unfold.StepJoining, unfold.StepHanding}, step)
	})
}

// readLayer records what a layer shows that the source does not.
func (f *findings) readLayer(layer script.Layer, where string, isDisguised bool, isPlain map[string]bool, lowerSource string) {
	steps := strings.Join(layer.Steps, ", ")
	where = strings.TrimPrefix(where+", decoded by "+steps, ", ")
	hides, fresh := isDisguised || isEncoded(layer), layer.Fresh()
	addresses := f.sightInCode(fresh, where)
	addresses = addresses[:min(len(addresses), maxValues)]
	for _, address := range addresses {
		if indicator, ok := ioc.Classify(address); ok && hides && len(f.Indicators) < maxIndicators && !strings.Contains(lowerSource, ioc.Host(indicator)) {
			f.trait("script.hidden_address", where, address)
		}
	}
	for _, trait := range f.findCommands(fresh) {
		if f.trait(trait.ID, where, trait.Values...); hides && !isPlain[trait.ID] {
			f.trait("script.hidden_command", where, append([]string{trait.Values[0]}, addresses...)...)
		}
	}
	f.readBehaviours(layer.Text, text.Lower(layer.Text), where)
}

// neededWords finds the words of all behaviours in one pass.
type neededWords struct {
	list []string
	set  *keyword.Set
}

var needed = traitbook.Once(func(book *traitbook.Book) neededWords {
	var words []string
	for _, b := range behaviours(book) {
		words = append(words, slices.Concat(b.Needs...)...)
	}
	words = distinct.Sorted(words)
	return neededWords{words, keyword.New(words)}
})

// possibleBehaviours returns those of which a text has, anywhere, a word from each line of needs.
func possibleBehaviours(book *traitbook.Book, code string) (possible []behaviour) {
	words := needed(book)
	var present map[string]bool
	words.set.Each(code, func(word, _ int) bool {
		if present == nil {
			present = map[string]bool{}
		}
		present[words.list[word]] = true
		return true
	})
	if present == nil {
		return nil
	}
	isUnmet := func(line traitbook.Words) bool {
		return !slices.ContainsFunc(line, func(word string) bool { return present[word] })
	}
	for _, b := range behaviours(book) {
		if !slices.ContainsFunc(b.Needs, isUnmet) {
			possible = append(possible, b)
		}
	}
	return possible
}

// ShowsBehaviour reports whether a text has the words of any behaviour.
func ShowsBehaviour(book *traitbook.Book, code string) bool {
	return slices.ContainsFunc(possibleBehaviours(book, code), func(b behaviour) bool {
		words, _ := b.match(code, text.Lower(code))
		return words != nil
	})
}

func (f *findings) readBehaviours(code, lower, where string) {
	for _, b := range possibleBehaviours(f.book, code) {
		words, around := b.match(code, lower)
		if words == nil {
			continue
		}
		if b.Addresses {
			addresses := f.sightInCode(around, where)
			words = append(addresses[:min(len(addresses), 3)], words...)
		}
		f.trait(b.ID, where, words...)
	}
}

// match returns the code's own spelling of a word from each line of needs, and the code around them.
func (b behaviour) match(code, lower string) (words []string, around string) {
	for _, first := range b.Needs[0] {
		for from := 0; from < len(lower); {
			at := strings.Index(lower[from:], first)
			if at < 0 {
				break
			}
			at += from
			start, end := max(at-behaviourSpan, 0), min(at+behaviourSpan, len(lower))
			if words = b.within(code[start:end], lower[start:end]); words != nil {
				return words, code[start:end] + when(end < len(code), cutMark)
			}
			from = at + behaviourSpan/2
		}
	}
	return nil, ""
}

func (b behaviour) within(code, lower string) (words []string) {
	for _, alternatives := range b.Needs {
		i := slices.IndexFunc(alternatives, func(word string) bool { return strings.Contains(lower, word) })
		if i < 0 {
			return nil
		}
		at := strings.Index(lower, alternatives[i])
		words = append(words, code[at:at+len(alternatives[i])])
	}
	if slices.ContainsFunc(b.Lacks, func(word string) bool { return strings.Contains(lower, word) }) {
		return nil
	}
	return words
}

// layers adds what was decoded to an output's list.
func (f *findings) layers(list []Layer, decoding script.Decoding, where string) []Layer {
	for _, layer := range decoding.Layers {
		if len(list) < maxListed {
			list = append(list, Layer{short(where), layer.Steps, f.show(layer.Fresh())})
		}
	}
	return list
}
