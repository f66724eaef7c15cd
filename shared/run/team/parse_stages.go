package team

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tribunal/shared/answer/debate"
	"tribunal/shared/answer/reportsection"
	"tribunal/shared/text/yamlfile"
)

const (
	defaultRounds         = 3
	defaultSycophancyRise = 0.25
)

var defaultAgent = map[Kind]string{Debate: "mediator", Verdict: "judge", Report: "reporter", FirstLook: "first_look"}

// written is a stage with the nodes that errors point at.
type written struct {
	Stage
	fields
	at *yaml.Node
	// after adds the stages that its condition reads to those that it depends on.
	after []string
}

func (p *parser) stages(root *yaml.Node, nodes []*yaml.Node) {
	if len(nodes) == 0 || len(nodes) > MaxStages {
		p.fail(root, "a team needs from 1 to %d stages, and this one has %d", MaxStages, len(nodes))
		return
	}
	var stages []written
	for _, node := range nodes {
		stage := p.stage(node)
		if stage.Key != "" && slices.ContainsFunc(stages, func(other written) bool { return other.Key == stage.Key }) {
			p.fail(stage.fields["key"], "two stages have the key %q; rename one", stage.Key)
		}
		if stage.fields["depends_on"] == nil && len(stages) > 0 && stage.Kind != Triage {
			stage.DependsOn = []string{stages[len(stages)-1].Key}
		}
		stages = append(stages, stage)
	}
	stages = p.withPackFirst(stages)
	for i := range stages {
		p.link(&stages[i], stages)
		p.checkMediator(stages[i], stages)
	}
	if len(p.problems) == 0 {
		p.order(slices.Clone(stages))
		p.checkFirstLooks(stages)
	}
}

// checkFirstLooks refuses a first look that has no verdict to let stand, or no judge to send a file on to.
func (p *parser) checkFirstLooks(stages []written) {
	isVerdict := func(stage Stage) bool { return stage.Kind == Verdict }
	for _, stage := range stages {
		at := p.team.Position(stage.Key)
		if stage.Kind != FirstLook || at < 0 {
			continue
		}
		if !slices.ContainsFunc(p.team.Stages[:at], isVerdict) || !slices.ContainsFunc(p.team.Stages[at:], isVerdict) {
			p.fail(stage.at, "a first_look stage states no verdict, so it needs a verdict stage before it and another after it")
		}
	}
}

func (p *parser) stage(node *yaml.Node) written {
	f := p.mapping(node, "a stage", "key", "kind", "agents", "depends_on", "when", "mode", "inject_upstream", "model", "rounds", "sycophancy_rise", "sections")
	stage := written{fields: f, at: node}
	if f["key"] == nil || f["kind"] == nil {
		p.fail(node, "a stage needs a key and a kind")
		return stage
	}
	stage.Stage = Stage{
		Key:            p.name(f["key"], "a stage"),
		Kind:           Kind(p.choice(f["kind"], "kind of stage", string(Triage), string(Analysis), string(Debate), string(Verdict), string(Report), string(FirstLook))),
		When:           p.text(f["when"]),
		Mode:           p.choice(f["mode"], "mode", Auto, Parallel, Sequential),
		InjectUpstream: p.choice(f["inject_upstream"], "value of inject_upstream", InjectFindings, InjectNone, InjectFull),
		Model:          p.model(f["model"]),
	}
	for _, item := range yamlfile.Items(f["depends_on"]) {
		stage.DependsOn = append(stage.DependsOn, p.word(item))
	}
	p.stageAgents(&stage)
	p.stageOptions(&stage)
	return stage
}

func (p *parser) stageAgents(stage *written) {
	for _, item := range yamlfile.Items(stage.fields["agents"]) {
		var name string
		if item.Kind == yaml.MappingNode {
			name = p.declare(nil, item)
		} else {
			name = p.word(item)
		}
		if slices.Contains(stage.Agents, name) {
			p.fail(item, "the stage lists %q twice; remove one", name)
		}
		p.use(name, item)
		stage.Agents = append(stage.Agents, name)
	}
	fallback, single := defaultAgent[stage.Kind]
	switch count := len(stage.Agents); {
	case single && count == 0:
		p.use(fallback, stage.at)
		stage.Agents = []string{fallback}
	case single && count > 1:
		p.fail(stage.fields["agents"], "a %s stage has one agent, by default %s; the analysts belong in an analysis stage", stage.Kind, fallback)
	case stage.Kind == Analysis && count == 0, count > MaxStageAgents:
		p.fail(stage.at, "an analysis stage needs from 1 to %d agents", MaxStageAgents)
	}
}

func (p *parser) stageOptions(stage *written) {
	for _, option := range []struct {
		key  string
		kind Kind
	}{{"rounds", Debate}, {"sycophancy_rise", Debate}, {"sections", Report}} {
		if node := stage.fields[option.key]; node != nil && stage.Kind != option.kind {
			p.fail(node, "only a %s stage has %s", option.kind, option.key)
		}
	}
	switch stage.Kind {
	case Debate:
		stage.Debate = debate.Rules{
			Rounds:         p.count(stage.fields["rounds"], "rounds", defaultRounds, MaxRounds),
			SycophancyRise: p.number(stage.fields["sycophancy_rise"], "sycophancy_rise", defaultSycophancyRise, 0, 1),
		}
	case Report:
		chosen := reportsection.Keys
		if list := stage.fields["sections"]; list != nil {
			chosen = nil
			for _, item := range yamlfile.Items(list) {
				chosen = append(chosen, p.choice(item, "section", reportsection.Keys...))
			}
		}
		stage.Sections = slices.DeleteFunc(slices.Clone(reportsection.Keys), func(key string) bool { return !slices.Contains(chosen, key) })
	}
}

// withPackFirst adds a triage stage to a team that has a pack and wrote none.
func (p *parser) withPackFirst(stages []written) []written {
	if p.team.Pack == nil || slices.ContainsFunc(stages, func(stage written) bool { return stage.Kind == Triage }) {
		return stages
	}
	key := string(Triage)
	for _, other := range []string{"pack", "triage_pack"} {
		if slices.ContainsFunc(stages, func(stage written) bool { return stage.Key == key }) {
			key = other
		}
	}
	implied := written{Stage: Stage{Key: key, Kind: Triage, Mode: Auto, InjectUpstream: InjectFindings}, at: stages[0].at}
	return append([]written{implied}, stages...)
}

// checkMediator refuses a mediator that also files claims, since its revision and its mediation would be one conversation.
func (p *parser) checkMediator(stage written, all []written) {
	if stage.Kind != Debate || len(stage.Agents) != 1 {
		return
	}
	mediator := stage.Agents[0]
	files := func(agent string) bool {
		return agent == mediator || slices.Contains(p.team.Delegates(agent), mediator)
	}
	if slices.ContainsFunc(all, func(other written) bool { return other.Kind.HasAnalysts() && slices.ContainsFunc(other.Agents, files) }) {
		p.fail(stage.at, "%s is an analyst, and cannot mediate its own debate; leave agents out, or name another", mediator)
	}
}

// link checks that the stages that a stage depends on, or reads in its condition, exist.
func (p *parser) link(stage *written, all []written) {
	var keys []string
	for _, other := range all {
		keys = append(keys, other.Key)
	}
	for _, item := range yamlfile.Items(stage.fields["depends_on"]) {
		if !slices.Contains(keys, p.word(item)) {
			p.fail(item, "there is no stage %q to depend on; the stages are %s", item.Value, strings.Join(keys, ", "))
		}
	}
	stage.after = slices.Clone(stage.DependsOn)
	if stage.When == "" {
		return
	}
	condition, err := ParseCondition(stage.When)
	if err != nil {
		p.fail(stage.fields["when"], "%v", err)
		return
	}
	for _, key := range condition.Stages() {
		if !slices.Contains(keys, key) {
			p.fail(stage.fields["when"], "the condition reads stages.%s, and there is no such stage; the stages are %s", key, strings.Join(keys, ", "))
		}
		stage.after = append(stage.after, key)
	}
}

// order puts each stage after those that it needs. Among those that are ready, triage goes first, and then the file's order.
func (p *parser) order(waiting []written) {
	ready := func(stage written) bool {
		return !slices.ContainsFunc(stage.after, func(key string) bool { return p.team.Position(key) < 0 })
	}
	for len(waiting) > 0 {
		next := slices.IndexFunc(waiting, func(stage written) bool { return stage.Kind == Triage && ready(stage) })
		if next < 0 {
			next = slices.IndexFunc(waiting, ready)
		}
		if next < 0 {
			p.failCycle(waiting)
			return
		}
		if len(p.team.Stages) == 0 && p.team.Pack != nil && waiting[next].Kind != Triage {
			p.fail(waiting[next].at, "the pack runs before any agent, so one triage stage must depend on nothing")
		}
		p.team.Stages = append(p.team.Stages, waiting[next].Stage)
		waiting = slices.Delete(waiting, next, next+1)
	}
}

func (p *parser) failCycle(waiting []written) {
	var path []string
	for stage := waiting[0]; ; {
		if start := slices.Index(path, stage.Key); start >= 0 {
			at := stage.at
			if node := stage.fields["depends_on"]; node != nil {
				at = node
			}
			p.fail(at, "the stages form a cycle: %s; remove one of these dependencies", strings.Join(append(path[start:], stage.Key), " needs "))
			return
		}
		path = append(path, stage.Key)
		stage = waiting[slices.IndexFunc(waiting, func(other written) bool { return slices.Contains(stage.after, other.Key) })]
	}
}
