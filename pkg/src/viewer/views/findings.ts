import m from 'mithril';
import type { CostlyLine, Finding, ToolAdvice } from '../../model.js';
import { TABS } from '../place.js';
import type { Workspace } from '../workspace.js';
import { linkButton, withCode } from './parts.js';

interface Options {
  /** What the list is about. With another, what the user has opened closes. */
  key: string;
  /** How many start open. */
  openCount?: number;
  /** Given in the overview, where findings name their place and lead to their evidence. */
  workspace?: Workspace;
  /** Shows the source line that a finding names. */
  onLine?: (line: CostlyLine) => void;
}

export function findingsView(
  findings: Finding[],
  { key, openCount = 0, workspace, onLine }: Options,
): m.Children {
  const item = (finding: Finding, index: number): m.Children => {
    const { rule, title, stake, place, evidence, nextStep, code, estimate, line, launch, subject } = finding;
    const showLine =
      onLine ??
      (workspace && ((at: CostlyLine) => workspace.showLine(at, launch ?? 0, subject ?? undefined)));
    const oncreate = ({ dom }: m.VnodeDOM): boolean => dom.toggleAttribute('open', index < openCount);
    return m(
      'details.pf-wl-finding',
      { key: `${key} ${index} ${rule}`, 'data-rule': rule, oncreate },
      m(
        'summary',
        m('span', m('b', title), workspace && place && m('code.pf-wl-minor', { title: place }, place)),
        stake !== null && m('span.pf-wl-stake', { title: 'Estimated time at stake' }, stake),
      ),
      m('p', withCode(evidence)),
      line &&
        m('p', showLine ? linkButton(line.place, () => showLine(line)) : line.place, ` has ${line.text}.`),
      m('p', m('b', 'Next step: '), withCode(nextStep)),
      code && m('pre', m('code', code)),
      estimate && m('p.pf-wl-note', estimate.text),
      workspace && m('p.pf-wl-finding__links', linksOf(finding, workspace)),
    );
  };
  return findings.length > 0 && m('.pf-wl-findings', findings.map(item));
}

/** Another tool's advice, which stays closed so that it is not taken for ours. */
export function toolAdviceView(advice: ToolAdvice[]): m.Children {
  const item = ({ title, text, gain }: ToolAdvice): m.Children =>
    m(
      'details.pf-wl-finding.pf-wl-finding--foreign',
      m(
        'summary',
        m('span', m('b', title)),
        gain && m('span.pf-wl-minor', { title: 'Its estimate of the gain' }, gain),
      ),
      m('p', text),
    );
  return (
    advice[0] &&
    m(
      'details.pf-wl-section.pf-wl-tool-advice',
      m('summary', `What ${advice[0].tool} says`, m('span.pf-wl-count', advice.length)),
      m('.pf-wl-findings', advice.map(item)),
    )
  );
}

function linksOf({ subject, rangeNs, device, tab }: Finding, workspace: Workspace): m.Children {
  const isOnTimeline = workspace.host.onShowRange !== undefined;
  const whole = { step: undefined, device: undefined, rangeNs: undefined };
  return [
    rangeNs &&
      workspace.canBeNarrowed &&
      linkButton(isOnTimeline ? 'Show on the timeline' : 'Show when it happens', () =>
        workspace.showEvidence(rangeNs, device ?? 0),
      ),
    subject && linkButton('Show the kernel', () => workspace.go({ ...whole, tab: 'kernels', subject })),
    !(subject && tab === 'kernels') &&
      workspace.tabs.includes(tab) &&
      linkButton(`Open the ${TABS[tab]} tab`, () => workspace.go({ ...whole, tab })),
  ];
}
