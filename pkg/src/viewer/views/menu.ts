import m from 'mithril';

export interface MenuItem {
  label: string;
  run(): void;
}

/** Draws the views' own kind of menu in a host's element. */
export function mountMenu(element: Element, label: string, items: MenuItem[]): void {
  m.mount(element, { view: () => menuView(label, items) });
}

/** @internal A button with a list of actions. Unlike a `select`, it acts on Enter or a click, and never on an arrow key. */
export function menuView(label: string, items: MenuItem[]): m.Children {
  return m(Menu, { label, items });
}

function Menu(): m.Component<{ label: string; items: MenuItem[] }> {
  let isOpen = false;
  let root: Element | undefined;

  function close(): void {
    isOpen = false;
    root?.querySelector('button')?.focus();
  }

  function onkeydown(event: KeyboardEvent): void {
    const items = [...(root?.querySelectorAll<HTMLElement>('[role=menuitem]') ?? [])];
    const at = items.indexOf(event.target as HTMLElement);
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (event.key === 'Escape' && isOpen) close();
    else if (next === undefined) return;
    else if (isOpen) items.at(next)?.focus();
    else isOpen = true;
    event.preventDefault();
    event.stopPropagation();
  }

  // Removing the focused item makes Chromium send this in the middle of a redraw, so Mithril must not handle it.
  function closeIfLeft({ relatedTarget }: FocusEvent): void {
    if (!isOpen || root?.contains(relatedTarget as Node | null)) return;
    isOpen = false;
    m.redraw();
  }

  return {
    oncreate({ dom }) {
      root = dom;
      (dom as HTMLElement).addEventListener('focusout', closeIfLeft);
    },
    view: ({ attrs: { label, items } }) =>
      m(
        '.pf-wl-menu',
        // Safari does not focus a button that is clicked, which would close the menu before the click.
        { onkeydown, onmousedown: (event: Event) => (isOpen && event.preventDefault()) || undefined },
        m(
          'button.button',
          {
            'aria-haspopup': 'menu',
            'aria-expanded': String(isOpen),
            onclick: () => void (isOpen = !isOpen),
          },
          label,
        ),
        isOpen &&
          m(
            'div',
            {
              role: 'menu',
              'aria-label': label,
              oncreate: ({ dom }) => dom.querySelector('button')?.focus(),
            },
            items.map((item) =>
              m(
                'button',
                { role: 'menuitem', tabindex: -1, onclick: () => (close(), item.run()) },
                item.label,
              ),
            ),
          ),
      ),
  };
}
