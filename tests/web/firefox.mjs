// Play a game against a bot in Firefox under a claimed name, and print what the page then says.
// Playwright drives only its own build of Firefox, so this uses Puppeteer.

import { createRequire } from "node:module";

const [firefox, url] = process.argv.slice(2);
const puppeteer = createRequire(new URL("../../clients/", import.meta.url))("puppeteer-core");
const browser = await puppeteer.launch({ browser: "firefox", executablePath: firefox, timeout: 90_000 });
try {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.setDefaultTimeout(60_000);
  await page.setViewport({ width: 1200, height: 800 });
  const click = (text) => page.locator(`button::-p-text(${text})`).click();
  const textOf = async (selector) =>
    (await page.waitForSelector(selector)).evaluate((element) => element.textContent);

  await page.goto(url);
  await page.locator("[name=name]").fill("Fox");
  await click("Claim this name");
  await click("Copy");
  await click("Create the table");
  for (let turn = 1; turn <= 26; turn++) {
    await page.waitForFunction(
      (position) =>
        document.querySelector(".position")?.textContent === position &&
        document.querySelector("[data-mood=move]"),
      { polling: "mutation" },
      `Turn ${turn} of 26`,
    );
    await page.keyboard.press(String((turn % 3) + 1));
  }
  const seen = {
    game: page.url().match(/games\/(\w+)/)[1],
    result: await textOf(".caption.result"),
    fairness: await textOf(".fairness:is(.passed, .failed, .skipped)"),
    review: await textOf(".headline"),
  };
  await click("Verify");
  seen.verdict = await textOf("dialog .verdict:is(.passed, .failed, .skipped)");
  console.log(JSON.stringify({ ...seen, errors }));
} finally {
  await browser.close();
}
