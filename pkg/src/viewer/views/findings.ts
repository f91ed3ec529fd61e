import m from 'mithril';
import type { Finding, Subject } from '../../model.js';

interface Options {
  /** What the list is about. With another, what the user has opened closes. */
  key: string;
  /** Given in the overview, where findings name their kernel and the first is open. */
  visit?: (subject: Subject) => void;
}

export function findingsView(findings: Finding[], { key, visit }: Options): m.Children {
  const item = (finding: Finding, index: number): m.Children => {
    const { rule, title, stake, place, subject, evidence, nextStep, estimate } = finding;
    const oncreate = ({ dom }: m.VnodeDOM): boolean =>
      dom.toggleAttribute('open', visit !== undefined && index === 0);
    return m(
      'details.pf-wl-finding',
      { key: `${key} ${index} ${rule}`, 'data-rule': rule, oncreate },
      m(
        'summary',
        m('b', title),
        m('span.pf-wl-minor', { title: place }, visit && place),
        stake !== null &&
          m('span.pf-wl-stake', { title: 'Estimated time at stake, over the whole run' }, stake),
      ),
      m('p', evidence),
      m('p', m('b', 'Next step: '), nextStep),
      m(
        'p.pf-wl-note',
        estimate?.text,
        visit && subject && m('button', { onclick: () => visit(subject) }, 'Show the kernel'),
      ),
    );
  };
  return findings.length > 0 && m('.pf-wl-findings', findings.map(item));
}
