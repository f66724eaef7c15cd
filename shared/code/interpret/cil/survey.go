package cil

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/code/managed"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/dotnet"
)

const (
	// The times that each kind of task may meet the unknown with nothing found.
	entryDoubts  = 3000
	methodDoubts = 150
	siteDoubts   = 40
	// optionalSteps and optionalDoubts bound the work on methods that nothing is seen to call, beyond that which finds something.
	optionalSteps  = 1_500_000
	optionalDoubts = 10_000
	// maxMisses is how many calls of a method are tried, if none gives a decoded string.
	maxMisses = 12
	// minResisted is the number of failed calls from which a decoder is heavy obfuscation.
	minResisted = 8
)

// marks say what a method does, by itself or through the methods that it calls.
type marks uint8

const (
	makesText marks = 1 << iota
	// unpacks is the use of an encoding, a cipher or a decompressor, and scrambles that of a cipher or of XOR in a loop.
	unpacks
	scrambles
	acts
)

// survey chooses the code to follow.
type survey struct {
	*machine
	own, reached map[*managed.Method]marks
	instances    map[*dotnet.TypeDef]value
	tallies      map[*dotnet.Member]*tally
	// reserve is the memory that optional work leaves for the static constructors that it may need.
	reserve int
}

// tally counts a method's calls with constant arguments.
type tally struct {
	calls, failed, misses int
	// hasLostData is set when a call that failed was given a text or an array.
	hasLostData bool
}

func newSurvey(m *machine) *survey {
	const depth = 4
	s := &survey{machine: m, reserve: m.Room() / 2, own: map[*managed.Method]marks{}, reached: map[*managed.Method]marks{},
		instances: map[*dotnet.TypeDef]value{}, tallies: map[*dotnet.Member]*tally{}}
	ofMember := map[*dotnet.Member]marks{}
	var front []*managed.Method
	for _, method := range m.index.All {
		var own marks
		for _, called := range method.Calls {
			if _, known := ofMember[called]; !known {
				ofMember[called] = marksOf(called)
			}
			own |= ofMember[called]
		}
		if method.Xors && method.Loops {
			own |= scrambles
		}
		if method.Narrows || own&scrambles != 0 {
			own |= unpacks
		}
		if own != 0 {
			s.own[method], s.reached[method], front = own, own, append(front, method)
		}
	}
	for range depth {
		var next []*managed.Method
		for _, method := range front {
			for _, caller := range method.Callers {
				if s.reached[method]&^s.reached[caller] != 0 {
					s.reached[caller] |= s.reached[method]
					next = append(next, caller)
				}
			}
		}
		front = next
	}
	return s
}

func marksOf(called *dotnet.Member) marks {
	if called.Def != nil {
		if called.Def.Import != nil && slices.ContainsFunc(called.Params, func(t *dotnet.Type) bool { return t.Kind == dotnet.String }) {
			return acts
		}
		return 0
	}
	owner := shortName(called.Owner)
	switch {
	case oneOf(called.Name, "CreateDecryptor TransformFinalBlock"):
		return scrambles | unpacks
	case oneOf(called.Name, "FromBase64String FromBase64CharArray FromHexString Reverse StrReverse Chr ChrW ToChar ConvertFromUtf32 UnescapeDataString UrlDecode"),
		oneOf(owner, "GZipStream DeflateStream BrotliStream ZLibStream"):
		return unpacks | makesText
	case oneOf(owner, "String StringBuilder Encoding Char Regex Strings StreamReader") && (givesText(called.Returns) || called.Name == ".ctor"):
		return makesText
	case oneOf(owner, "WebClient WebRequest HttpClient TcpClient UdpClient Socket Dns SmtpClient Process ProcessStartInfo Registry RegistryKey Mutex Interaction"),
		oneOf(owner, "Assembly AppDomain") && strings.HasPrefix(called.Name, "Load"), owner == "File" && strings.HasPrefix(called.Name, "Write"):
		return acts
	}
	return 0
}

// followStart follows the module's constructor, the entry point, and then the other static constructors.
func (s *survey) followStart() {
	s.fromStart = true
	if len(s.index.Defs) > 0 {
		s.initialise(s.index.Defs[0])
	}
	if entry := s.index.Entry; entry != nil {
		s.follow(task{method: entry, steps: s.stepsLeft / 2, doubts: entryDoubts})
	}
	s.fromStart = false
	for _, method := range s.index.All {
		if method.Name == ".cctor" && s.reached[method] != 0 {
			s.initialise(method.Owner.Def)
		}
	}
	s.followHandedOver()
}

func (s *survey) followHandedOver() {
	const most = 200
	for i := 0; i < len(s.handedOver) && i < most; i++ {
		function := s.handedOver[i]
		if d, is := function.ref.(*delegate); is && !s.followed[d.method.Def] && s.reached[s.index.Of(d.method)] != 0 {
			s.perform(task{method: d.method, steps: s.stepsLeft / 4, doubts: methodDoubts, isOptional: true}, func() value {
				return s.apply(function, unknowns(len(d.method.Params))...)
			})
		}
	}
}

func unknowns(count int) []value { return slices.Repeat([]value{unknown()}, count) }

// follow interprets a method with unknown arguments.
func (s *survey) follow(t task) {
	args := s.argumentsOf(t.method)
	s.perform(t, func() value { return s.call(callee{Member: t.method}, args) })
}

// argumentsOf gives an instance the fields that its plain constructor sets, which is where keys are often kept.
func (s *survey) argumentsOf(method *dotnet.Member) []value {
	args, def := unknowns(len(method.Params)), method.Owner.Def
	if !method.HasThis {
		return args
	}
	if def == nil {
		return append(args, unknown())
	}
	if _, made := s.instances[def]; !made {
		instance := &object{of: def.Type}
		s.instances[def] = refer(instance)
		isPlain := func(m *dotnet.Member) bool { return m.Name == ".ctor" && len(m.Params) == 0 }
		if at := slices.IndexFunc(def.Methods, isPlain); at >= 0 {
			s.perform(task{method: method, steps: optionalSteps / 16, doubts: siteDoubts, isOptional: true}, func() value {
				return s.call(callee{Member: def.Methods[at]}, []value{refer(instance)})
			})
		}
		instance.isOpen = true
	}
	return slices.Insert(args, 0, s.instances[def])
}

// mayDecode tells the methods whose calls are worth trying.
func (s *survey) mayDecode(called *dotnet.Member) bool {
	method := s.index.Of(called)
	if method == nil || !givesText(called.Returns) || s.reached[method]&(makesText|unpacks) == 0 {
		return false
	}
	counted := s.tallies[called.Def]
	return counted == nil || counted.misses < maxMisses || s.isScrambler(called.Def)
}

func (s *survey) isScrambler(method *dotnet.Member) bool {
	return len(method.Params) > 0 && s.reached[s.index.Of(method)]&scrambles != 0
}

// followSites evaluates each call of a possible decoder whose arguments are constant, wherever it stands.
func (s *survey) followSites() {
	for _, method := range s.index.All {
		if !slices.ContainsFunc(method.Calls, s.mayDecode) && s.own[method]&unpacks == 0 {
			continue
		}
		if !method.Skipped {
			s.followSitesIn(s.decode(method.Member))
		}
	}
	for _, method := range s.index.Methods {
		t := s.tallies[method]
		if t == nil {
			continue
		}
		isHeavy := t.failed >= minResisted && 2*t.failed > t.calls
		if isHeavy {
			s.result.Resisted = append(s.result.Resisted, Resisted{method, t.calls, t.failed})
		}
		if isHeavy || t.hasLostData {
			s.Unread.Add(coverage.Opaque, "the strings that the method at %s unscrambles were not recovered in %d of its %d calls, since its key is not in the file or its code has no model", Address(method.Token), t.failed, t.calls)
		}
	}
}

func (s *survey) followSitesIn(r *routine) {
	isTarget := map[int]bool{}
	for i := range r.Code {
		if r.Code[i].Branches() {
			isTarget[r.targets[i]] = true
		}
	}
	// An outer call comes later, and evaluates those among its arguments.
	for at := len(r.Code) - 1; at >= 0; at-- {
		in := &r.Code[at]
		if in.Member == nil || in.Op != dotnet.Call && in.Op != dotnet.Callvirt && in.Op != dotnet.Newobj {
			continue
		}
		isLibrary := in.Member.Def == nil && marksOf(in.Member)&makesText != 0 && s.own[s.index.Of(r.method)]&unpacks != 0
		if !isLibrary && !s.mayDecode(in.Member) {
			continue
		}
		if start, isConstant := argumentsStart(r, at, isTarget); isConstant {
			s.followSite(r, start, at)
		}
	}
}

// argumentsStart finds the straight run of instructions that makes a call's arguments, if it reads no variable but the instance.
func argumentsStart(r *routine, call int, isTarget map[int]bool) (start int, isConstant bool) {
	const longest = 4000
	needed, _ := r.Code[call].Stack()
	for start = call; needed > 0; {
		if start == 0 || isTarget[start] || call-start > longest {
			return 0, false
		}
		start--
		in := &r.Code[start]
		isInstance := in.Op == dotnet.Ldarg && in.Value == 0 && r.method.HasThis
		readsVariable := in.Op >= dotnet.Ldarg && in.Op <= dotnet.Stloc && !isInstance
		if readsVariable || in.Op >= dotnet.Ret && in.Op <= dotnet.Leave || in.Op == dotnet.Calli {
			return 0, false
		}
		pops, pushes := in.Stack()
		if pushes > needed {
			return 0, false
		}
		needed += pops - pushes
	}
	return start, true
}

func (s *survey) followSite(r *routine, start, call int) {
	called, at := r.Code[call].Member, site{r.method.Token, r.Code[call].Offset}
	counted := cmp.Or(s.tallies[called.Def], &tally{})
	if called.Def != nil {
		s.tallies[called.Def] = counted
	}
	hasLiteral := slices.ContainsFunc(r.Code[start:call], func(in dotnet.Instruction) bool { return in.Op == dotnet.Ldstr || in.Op == dotnet.Ldc })
	isHidden := called.Def != nil && s.isScrambler(called.Def) && hasLiteral && called.Returns.Kind != dotnet.Object
	if s.resolved[at] {
		counted.calls++
		return
	}
	if !isHidden && s.Room() < s.reserve {
		return
	}
	args, found := s.argumentsOf(r.method), len(s.decoded)
	work := task{method: cmp.Or(called.Def, r.method), steps: s.stepsLeft / 2, doubts: siteDoubts, isOptional: !isHidden}
	if !isHidden {
		work.steps = min(work.steps, optionalSteps)
	}
	result, _ := s.perform(work, func() value {
		s.frame = s.newFrame(r, generics{}, args)
		s.frame.next = start
		made := s.execute(s.frame, call+1)
		s.report(made)
		return made
	})
	counted.misses++
	if len(s.decoded) > found {
		counted.misses = 0
	}
	if !isHidden {
		return
	}
	counted.calls++
	if result.isUnknown() {
		counted.failed++
		counted.hasLostData = counted.hasLostData || slices.ContainsFunc(r.Code[start:call], s.holdsData)
	}
}

// holdsData tells an instruction that gives a decoder something worth hiding: a string of some length, or an array's content.
func (s *survey) holdsData(in dotnet.Instruction) bool {
	const shortest = 8
	return in.Op == dotnet.Ldstr && len(s.index.Literal(dotnet.Token(in.Value))) >= 2*shortest || in.Op == dotnet.Ldtoken && in.Member != nil
}

// followOthers follows the methods that decode or act, and that no path has reached: handlers of events, and a library's own.
func (s *survey) followOthers() {
	var chosen []*managed.Method
	for _, method := range s.index.All {
		if s.promise(method) > 0 {
			chosen = append(chosen, method)
		}
	}
	slices.SortStableFunc(chosen, func(a, b *managed.Method) int { return cmp.Compare(s.promise(b), s.promise(a)) })
	steps, doubts := optionalSteps, optionalDoubts
	for _, method := range chosen {
		if s.followed[method.Member] {
			continue
		}
		if steps <= 0 || doubts <= 0 || s.Spent() || s.Room() < s.reserve {
			s.result.Unfollowed++
			continue
		}
		stepsLeft, doubted, found := s.stepsLeft, s.doubted, len(s.decoded)+len(s.Pieces)
		work := task{method: method.Member, steps: optionalSteps / 4, doubts: methodDoubts, isOptional: true}
		if len(method.Callers) == 0 && s.reached[method]&scrambles != 0 {
			work.steps = max(work.steps, s.stepsLeft/8)
		}
		s.follow(work)
		if len(s.decoded)+len(s.Pieces) == found {
			steps -= stepsLeft - s.stepsLeft
			doubts -= s.doubted - doubted
		}
	}
	s.followHandedOver()
}

// promise ranks a method by how likely it is to decode constants, or to act on them. Callers come before what they call.
func (s *survey) promise(method *managed.Method) int {
	if !method.HasIL || method.Name == ".cctor" {
		return 0
	}
	own := s.own[method]
	var rank int
	callsDecoder := slices.ContainsFunc(method.Calls, func(called *dotnet.Member) bool {
		return s.reached[s.index.Of(called)]&unpacks != 0 && (givesText(called.Returns) || s.own[s.index.Of(called)]&unpacks != 0)
	})
	switch {
	case own&unpacks != 0 || callsDecoder:
		rank = 4
		if s.reached[method]&scrambles != 0 {
			rank = 8
		}
	case own&acts != 0, s.reached[method]&acts != 0 && len(method.Literals) > 0:
		rank = 6
	case s.reached[method]&makesText != 0 && (len(method.Literals) > 0 || len(method.Params) == 0):
		rank = 1
	default:
		return 0
	}
	if isDecoder(method.Member) {
		return 1
	}
	if len(method.Callers) == 0 {
		rank++
	}
	return rank
}
