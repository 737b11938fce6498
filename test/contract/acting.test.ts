import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { mixedText, person, startFixture, system, TOOLKITS } from '../harness/fixtures.mjs';
import { useStage } from '../harness/suite.js';

const stage = useStage();

describe.each(TOOLKITS)('%s', (toolkit) => {
  let app;
  beforeAll(async () => {
    app = await startFixture(stage, toolkit);
  });
  afterAll(() => app.child.end());

  test('a click by name reaches the button', async () => {
    expect(await stage.cwu.click({ name: 'save' })).toMatchObject({
      target: { name: 'Save' },
      method: 'mouse',
      delivery: 'sent',
    });
    await app.do('ping');
    expect(app.record.filter(({ clicked }) => clicked)).toEqual([{ clicked: 'Save' }]);
  });

  test('a check box is toggled once, and read back', async () => {
    const receipt = await stage.cwu.click({ name: 'Agree' });
    expect(receipt).toMatchObject({
      delivery: 'verified',
      changes: expect.arrayContaining([expect.objectContaining({ node: expect.objectContaining({ name: 'Agree' }) })]),
    });
    expect((await app.report()).agree).toBe(false);
  });

  test('a menu opens, its receipt lists the items, and only they can be reached', async () => {
    const { changes } = await stage.cwu.click({ name: 'File' });
    expect(changes.map(({ node }) => node.name)).toEqual(expect.arrayContaining(['Open', 'Quit']));
    await expect(stage.cwu.click({ name: 'Save', timeout: 0 })).rejects.toMatchObject({
      code: 'not_found',
      delivery: 'not_sent',
    });
    await stage.cwu.click({ name: 'Open' });
    await stage.cwu.wait({ query: 'Quit', gone: true });
    await app.do('ping');
    expect(app.record).toContainEqual({ clicked: 'Open' });
  });

  test('type adds to the end of a field, clear replaces, and submit presses Enter', async () => {
    expect(await stage.cwu.type({ text: ' Lee', into: 'Name' })).toMatchObject({ delivery: 'verified' });
    expect((await app.report()).name).toBe('Ann Lee');
    await stage.cwu.type({ text: 'Bo 李', into: 'Name', clear: true, submit: true });
    await app.do('ping');
    expect(app.record.filter(({ submitted }) => submitted)).toEqual([{ submitted: 'Bo 李' }]);
  });

  test('a newline is refused in a field of one line, with nothing sent', async () => {
    for (const into of ['Name', undefined])
      await expect(stage.cwu.type({ text: 'a\nb', into })).rejects.toMatchObject({
        code: 'bad_input',
        delivery: 'not_sent',
      });
    expect((await app.report()).name).toBe('Bo 李');
  });

  // The shorter text goes by keys in every toolkit.
  test.each([197, 300].flatMap((count) => system.LAYOUTS.map((layout) => [count, layout])))(
    '%i mixed characters arrive exactly under %s with Caps Lock on, and the keyboard is as it was',
    async (count, layout) => {
      await using keyboard = await system.useKeyboard(stage, layout);
      const before = await keyboard.describe();
      const text = `${mixedText(count)}${layout}`;
      const outcome = await stage.cwu.type({ text, into: 'Name', clear: true }).catch((error) => error);
      const after = [await keyboard.describe(), await person(stage, 'state')];
      expect((await app.report()).name).toBe(text);
      const method = toolkit.startsWith('gtk') && count === 300 ? 'accessibility' : 'keyboard';
      expect(outcome).toMatchObject({ delivery: 'verified', method });
      expect(after).toEqual([before, 'capslock']);
    },
  );

  test('a long text goes into an editor in one step, at the caret and in place of the selection', async () => {
    const text = `${mixedText(500)}\n\t${mixedText(499)}`;
    await stage.cwu.type({ text: '<😀old>', into: 'Body' });
    await stage.cwu.key({ keys: ['left', 'shift+left', 'shift+left', 'shift+left'] });
    expect(await stage.cwu.type({ text })).toMatchObject({ delivery: 'verified', method: 'accessibility' });
    await stage.cwu.type({ text: '!' });
    expect((await app.report()).body).toBe(`<😀${text}!>`);
  });

  test('a long text goes into a field of one line at the caret, which ends up after it', async () => {
    const text = mixedText(300);
    await stage.cwu.type({ text: '<😀old>', into: 'Name', clear: true });
    await stage.cwu.key({ keys: ['left', 'shift+left', 'shift+left', 'shift+left'] });
    const method = toolkit.startsWith('gtk') ? 'accessibility' : 'keyboard';
    expect(await stage.cwu.type({ text })).toMatchObject({ delivery: 'verified', method });
    await stage.cwu.type({ text: '!' });
    expect((await app.report()).name).toBe(`<😀${text}!>`);
  });

  test('while a modal dialog is open, only it is acted on', async () => {
    const { ref } = (await stage.cwu.clickable()).controls.find(({ name }) => name === 'Save');
    await app.do('dialog', true);
    await stage.cwu.click({ name: 'Proceed' });
    await expect(stage.cwu.click({ name: 'Save', timeout: 0 })).rejects.toMatchObject({ code: 'not_found' });
    await expect(stage.cwu.click({ ref })).rejects.toMatchObject({ code: 'covered' });
    await app.do('dialog', false);
  });

  test('an action waits for its target to be enabled', async () => {
    await expect(stage.cwu.click({ name: 'Delete', timeout: 0.3 })).rejects.toMatchObject({ code: 'not_enabled' });
    await Promise.all([stage.cwu.click({ name: 'Delete' }), app.do('enable')]);
    await app.do('ping');
    expect(app.record.filter(({ clicked }) => clicked === 'Delete')).toHaveLength(1);
  });

  test('the wheel scrolls a list, and the receipt shows what came into view', async () => {
    const { changes } = await stage.cwu.scroll({ direction: 'down', amount: 5, over: 'Item 2' });
    expect(changes.some(({ type, node }) => type === 'added' && node.name.startsWith('Item'))).toBe(true);
  });
});
