// Package unfold finds all that a script hides, by static decoding and with the closed interpreters.
package unfold

import (
	"crypto/sha256"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/javascript"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/script"
)

// Page is the language of HTML, HTA and SVG, whose scripts name their own.
const Page = "html"

// The steps that an interpreter adds to those of static decoding.
const (
	// StepComputing gives text whose words the code does not show.
	StepComputing = "its own code"
	// StepJoining gives text that is put together from words that the code shows.
	StepJoining = "joining"
	// StepHanding gives code that stands in plain sight, and is handed to an evaluator or a program.
	StepHanding = "handing on"
)

const (
	maxDepth = 24
	// maxWork bounds the bytes that are decoded and interpreted for one script. Starting an interpreter counts as runWork.
	maxWork, runWork = 192 << 20, 256 << 10
	maxLayers        = 10_000
	// maxStopped is how many interpreters may reach their limits for one script.
	maxStopped = 3
	minPiece   = 32
)

// Unfolded is what a script hid, and what its interpreter saw it do.
type Unfolded struct {
	script.Decoding
	Effects []effect.Effect
	// Obfuscation describes heavy obfuscation that nothing undid, which is also a gap.
	Obfuscation string
	// Unevaluated names what the interpreters have no model of.
	Unevaluated []string
}

type digest = [sha256.Size]byte

type unfolder struct {
	Unfolded
	// kept holds the layers and files so far, and ran the texts that were interpreted.
	kept, ran map[digest]bool
	stopped   int
	work      int
}

// code is a text on its way through the unfolder.
type code struct {
	text, language string
	steps          []string
	depth          int
	// isGuess is set when the language was judged from the text, which may then be no code at all.
	isGuess bool
	// isEvaluated is set when the interpreter that made the text has run it too.
	isEvaluated bool
}

func (c code) inner(text, language string, steps ...string) code {
	return code{text: text, language: language, steps: slices.Concat(c.steps, steps), depth: c.depth + 1, isGuess: c.isGuess}
}

func newUnfolder() *unfolder { return &unfolder{kept: map[digest]bool{}, ran: map[digest]bool{}} }

func (c code) key() digest { return sha256.Sum256([]byte(c.language + " " + c.text)) }

// Script unfolds code. The language is a file type such as "javascript", or empty.
func Script(source, language string) Unfolded {
	u := newUnfolder()
	u.unfold(code{text: source, language: language})
	return u.Unfolded
}

func (u *unfolder) unfold(c code) {
	u.work += len(c.text)
	if u.work > maxWork {
		u.Unread.Add(coverage.Limit, "its code makes more code than the limit of %d MiB", maxWork>>20)
		return
	}
	decoded := u.decode(c)
	if !c.isEvaluated {
		u.interpret(c, decoded)
	}
	for _, layer := range decoded {
		inner := c.inner(layer.Text, "", layer.Steps...)
		if layer.Changed != "" {
			// It is the same code with its strings joined, which may spell a command line.
			if !hasInterpreter(c.language) {
				u.launch(inner, layer.Changed)
			}
			continue
		}
		inner.language, inner.isGuess = languageOf(layer), true
		u.interpret(inner, nil)
	}
}

// decode runs the static decoders, and returns the layers that are new.
func (u *unfolder) decode(c code) (fresh []script.Layer) {
	decoding := script.Decode(c.text, staticLanguage(c))
	u.Unread.Put(decoding.Unread...)
	u.Opaque = max(u.Opaque, decoding.Opaque)
	if c.depth == 0 {
		u.Disguises = decoding.Disguises
	}
	for _, layer := range decoding.Layers {
		if u.addLayer(script.Layer{Steps: slices.Concat(c.steps, layer.Steps), Text: layer.Text, Changed: layer.Changed}) {
			fresh = append(fresh, layer)
		}
	}
	for _, file := range slices.Concat(decoding.Files, decoding.Blobs) {
		file.Steps = slices.Concat(c.steps, file.Steps)
		u.addFile(file)
	}
	return fresh
}

func (u *unfolder) isNew(data []byte) bool {
	key := sha256.Sum256(data)
	known := u.kept[key]
	u.kept[key] = true
	return !known
}

func (u *unfolder) addLayer(layer script.Layer) bool {
	if len(u.Layers) == maxLayers {
		u.Unread.Add(coverage.Limit, "it has more than the limit of %d decoded texts", maxLayers)
		return false
	}
	isNew := u.isNew([]byte(layer.Text))
	if isNew {
		u.Layers = append(u.Layers, layer)
	}
	return isNew
}

func (u *unfolder) addFile(file script.File) {
	switch {
	case !u.isNew(file.Data):
	case file.IsBlob():
		u.Blobs = append(u.Blobs, file)
	default:
		u.Files = append(u.Files, file)
	}
}

// interpret gives code to the interpreters of its language. Text that has none is searched for command lines that hold code.
func (u *unfolder) interpret(c code, decoded []script.Layer) {
	parts := partsOf(c)
	if len(parts) == 0 {
		u.launch(c, c.text)
		return
	}
	key := c.key()
	if u.ran[key] {
		return
	}
	u.work += len(c.text) + runWork
	if u.work > maxWork || c.depth > maxDepth || u.stopped >= maxStopped {
		u.Unread.Add(coverage.Limit, "it holds more layers of code than the interpreters' limits allow")
		return
	}
	u.ran[key] = true
	source := &shown{source: c.text, decoded: decoded}
	for _, part := range parts {
		u.take(c, part.language, part.run(), source)
	}
}

// take adds what an interpreter learned, and follows it.
func (u *unfolder) take(c code, language string, record *interpret.Record, source *shown) {
	for _, gap := range record.Unread {
		if gap.Cause == coverage.Limit {
			u.stopped++
		}
		if gap.Cause == coverage.Limit || !c.isGuess {
			u.Unread.Put(gap)
		}
	}
	u.Unevaluated = append(u.Unevaluated, record.Unevaluated...)
	first := len(u.Effects)
	u.Effects = Append(u.Effects, record.Effects)
	for i := first; i < len(u.Effects) && c.depth > 0; i++ {
		u.Effects[i].Where = strings.TrimSuffix("inner code, "+u.Effects[i].Where, ", ")
	}
	isUndone := len(record.Pieces) > 0
	for _, layer := range record.Layers {
		step := source.stepTo(layer.Text, StepHanding)
		if layer.Via == javascript.TableVia {
			step = StepComputing
		}
		isUndone = isUndone || step == StepComputing
		inner := c.inner(layer.Text, layer.Language, step)
		inner.isEvaluated = layer.Followed
		u.ran[inner.key()] = u.ran[inner.key()] || layer.Followed
		u.follow(inner, source)
	}
	for _, piece := range record.Pieces {
		u.takePiece(c, piece.Data, source)
	}
	isUndone = u.takeTexts(c, record, source) || isUndone
	for _, e := range record.Effects {
		if e.Kind == effect.Runs {
			line := strings.Join(append([]string{e.Target}, e.Arguments...), " ")
			u.launch(c.inner("", "", source.stepTo(line, StepHanding)), line)
		}
	}
	if sign := obfuscation(c.text, language, record, isUndone); sign != "" && u.Obfuscation == "" {
		u.Obfuscation = sign
		u.Unread.Add(coverage.Opaque, "its code is heavily obfuscated (%s), and that was not undone", sign)
	}
}

// Append joins two lists of effects, and keeps what flows into what.
func Append(effects, more []effect.Effect) []effect.Effect {
	first := len(effects)
	for _, e := range more {
		e.From = slices.Clone(e.From)
		for i := range e.From {
			e.From[i] += first
		}
		effects = append(effects, e)
	}
	return effects
}

// follow unfolds code that other code made. Static decoding has seen what the source shows, and each known layer.
func (u *unfolder) follow(c code, source *shown) {
	if !strings.Contains(source.source, c.text) && u.addLayer(script.Layer{Steps: c.steps, Text: c.text}) {
		u.unfold(c)
	} else if !c.isEvaluated {
		u.interpret(c, nil)
	}
}

func (u *unfolder) takePiece(c code, data []byte, source *shown) {
	file := script.Classify(data, slices.Concat(c.steps, []string{StepComputing}))
	if !file.IsText() {
		if len(data) >= minPiece {
			u.addFile(file)
		}
		return
	}
	layer := script.Layer{Text: script.Text(file.Data)}
	inner := c.inner(layer.Text, languageOf(layer), source.stepTo(layer.Text, StepJoining))
	inner.isGuess = true
	u.follow(inner, source)
}

// launch follows the code that command lines hand to interpreters.
func (u *unfolder) launch(c code, lines string) {
	for language, text := range launched(lines) {
		inner := c.inner(text, language)
		inner.isGuess = true
		if len(inner.steps) == 0 {
			inner.steps = []string{StepHanding}
		}
		u.interpret(inner, nil)
	}
}
