// Real apps, each started on a stage and waited for. Each gives its scope and the name that it has in AT-SPI.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from './stage.mjs';

const START_SECONDS = 120;

/** A page with a form and then `sections` sections. Each is 17 nodes in Chromium and 8 in Firefox. */
export function longPage(sections) {
  const section = (n) =>
    `<section><h2>Item ${n}</h2><p>Text about <b>item</b> number ${n}. <a href="#i${n}">More ${n}</a></p>` +
    `<ul><li>First ${n}<li>Second ${n}</ul><button>Buy ${n}</button></section>`;
  const body = Array.from({ length: sections }, (_, n) => section(n)).join('\n');
  return readFileSync(join(ROOT, 'test/apps/page.html'), 'utf8').replace('<!-- more -->', body);
}

/** A spreadsheet whose `rows` are lists of texts and numbers; `{ skip: N }` stands for N empty rows, `{ hide: N }` for hidden ones. */
export function sheet(rows) {
  const cell = (value) =>
    typeof value === 'number'
      ? `<table:table-cell office:value-type="float" office:value="${value}"/>`
      : `<table:table-cell office:value-type="string"><text:p>${value}</text:p></table:table-cell>`;
  const row = (cells) =>
    Array.isArray(cells)
      ? `<table:table-row>${cells.map(cell).join('')}</table:table-row>`
      : `<table:table-row table:number-rows-repeated="${cells.skip ?? cells.hide}"${cells.hide ? ' table:visibility="collapse"' : ''}><table:table-cell/></table:table-row>`;
  const spaces = ['office', 'table', 'text'].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${spaces.join(' ')} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:body><office:spreadsheet><table:table table:name="Stock">${rows.map(row).join('')}</table:table></office:spreadsheet></office:body></office:document>`;
}

export const STOCK = [
  ['Item', 'Qty', 'Price'],
  ['Apple', 3, 1.5],
  ['Pear, big', 4, 2],
  ['梨', 5, 10],
  ['Total', 12],
];

async function started(stage, child, app, atspiName, query) {
  await stage.cwu.wait({ app, query, timeout: START_SECONDS });
  return { child, scope: { app }, atspiName };
}

function plain(program, query, atspiName = program) {
  return (stage) => started(stage, stage.start(program), program, atspiName, query);
}

/**
 * Opens a browser on a small page and then, once cwu has read that, has the page go on to `html`. The browser's own
 * cache of its tree then lacks the page, as it does for any page that a person opens.
 */
async function browse(stage, app, atspiName, html, launch) {
  const page = pathToFileURL(stage.file(`${app}.html`, html));
  const signal = `${app}-go.js`;
  const poll = `setInterval(() => document.head.append(Object.assign(document.createElement('script'), { src: '${signal}?' + Date.now() })), 100)`;
  const first = stage.file(
    `${app}-first.html`,
    `<!doctype html><title>First</title><p>First page</p><script>${poll}</script>`,
  );
  const child = launch(pathToFileURL(first).href);
  await stage.cwu.wait({ app, query: 'First page', timeout: START_SECONDS });
  stage.file(signal, `window.gone ??= !location.replace(${JSON.stringify(page)})`);
  return started(stage, child, app, atspiName, 'Thanks, Ann');
}

export function launchChromium(stage, url, options) {
  const quiet = [
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ];
  const closed = ['--host-resolver-rules=MAP * ~NOTFOUND', '--password-store=basic', '--test-type'];
  const asRoot = process.getuid() === 0 ? ['--no-sandbox'] : [];
  return stage.start(
    'chromium',
    [...quiet, ...closed, ...asRoot, `--user-data-dir=${stage.file('chromium')}`, url],
    options,
  );
}

export function launchFirefox(stage, url) {
  const profile = stage.file('firefox');
  mkdirSync(profile, { recursive: true });
  const prefs = {
    'browser.aboutwelcome.enabled': false,
    'browser.preonboarding.enabled': false,
    'browser.shell.checkDefaultBrowser': false,
    'browser.startup.homepage_override.mstone': 'ignore',
    'browser.translations.enable': false,
    'datareporting.policy.dataSubmissionEnabled': false,
    'termsofuse.bypassNotification': true,
    'toolkit.telemetry.reportingpolicy.firstRun': false,
  };
  stage.file(
    'firefox/user.js',
    Object.entries(prefs)
      .map((pref) => `user_pref(${JSON.stringify(pref).slice(1, -1)});`)
      .join('\n'),
  );
  return stage.start('firefox-esr', ['--offline', '--no-remote', '--profile', profile, url]);
}

function calc(stage, rows = STOCK) {
  const profile = stage.file('libreoffice');
  mkdirSync(join(profile, 'user'), { recursive: true });
  const setting = (path, name, value) =>
    `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}"><value>${value}</value></prop></item>`;
  const settings =
    setting('Office.Common/Misc', 'ShowTipOfTheDay', false) + setting('Setup/Product', 'ooSetupLastVersion', '99.0');
  stage.file(
    'libreoffice/user/registrymodifications.xcu',
    `<oor:items xmlns:oor="http://openoffice.org/2001/registry">${settings}</oor:items>`,
  );
  const args = [
    `-env:UserInstallation=${pathToFileURL(profile)}`,
    '--norestore',
    '--nologo',
    stage.file('stock.fods', sheet(rows)),
  ];
  return started(stage, stage.start('localc', args), 'calc', 'soffice', 'Apple');
}

export const APPS = {
  'gtk3-widget-factory': plain('gtk3-widget-factory', 'togglebutton'),
  'gtk4-widget-factory': plain('gtk4-widget-factory', 'togglebutton'),
  featherpad: plain('featherpad', 'Encoding', 'FeatherPad'),
  mousepad: plain('mousepad', 'Document'),
  chromium: (stage, html = longPage(290)) =>
    browse(stage, 'chromium', 'Chromium', html, (url) => launchChromium(stage, url)),
  firefox: (stage, html = longPage(610)) =>
    browse(stage, 'firefox', 'Firefox', html, (url) => launchFirefox(stage, url)),
  calc,
};

/** Each browser's name, with the way to start it on a page. */
export const BROWSERS = Object.entries({ chromium: launchChromium, firefox: launchFirefox });
