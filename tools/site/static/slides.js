// Cut each topic into slides that fit, then start reveal.js. Only the browser knows how tall
// text and typeset maths are with this computer's fonts, so the cutting happens here.

const tooTall = (body) => body.scrollHeight > body.clientHeight + 1;
const tooWide = (body) => body.scrollWidth > body.clientWidth + 1;

// A long list may run over several slides, so each of its items is a block.
function blocksOf(passage) {
  return [...passage.children].flatMap((block) => {
    if (!block.matches("ul, ol")) return [block];
    return [...block.children].map((item, position) => {
      const list = block.cloneNode(false);
      if (list.matches("ol")) list.start = block.start + position;
      list.append(item);
      return list;
    });
  });
}

// A displayed formula stays with the words that lead up to it.
function keptTogether(blocks) {
  const groups = [];
  for (const block of blocks) {
    const isFormula = block.firstChild?.matches?.("mjx-container[display]");
    if (isFormula && groups.length) groups.at(-1).push(block);
    else groups.push([block]);
  }
  return groups;
}

function shrink(blocks, isTooBig) {
  for (let percent = 97; percent >= 30 && isTooBig(); percent -= 3) {
    for (const block of blocks) {
      block.dataset.scale = Math.min(percent, block.dataset.scale ?? 100);
      block.style.fontSize = `${block.dataset.scale}%`;
    }
  }
}

// A figure claims its natural size or the whole slide, and then grows into whatever is left.
function claimHeight(figure, body) {
  const image = figure.querySelector("img");
  const height = image.naturalHeight * Math.min(1, body.clientWidth / image.naturalWidth);
  const caption = figure.querySelector("figcaption")?.offsetHeight ?? 0;
  figure.style.flexBasis = `min(100%, ${height + caption}px)`;
}

// Prose that follows a figure says what to notice in it, so it gets a smaller copy to point at.
function reminderOf(figure) {
  const reminder = document.createElement("figure");
  reminder.className = "reminder";
  reminder.append(figure.querySelector("img").cloneNode());
  return reminder;
}

function cut(topic) {
  const passages = [...topic.querySelectorAll(".passage")];
  topic.querySelector(".body").replaceChildren();
  topic.classList.remove("uncut");

  let body;
  function newSlide() {
    if (body && !body.children.length) return;
    const slide = topic.cloneNode(true);
    topic.before(slide);
    body = slide.querySelector(".body");
  }
  function fits(blocks) {
    for (const block of blocks) {
      body.append(block);
      if (block.matches("figure:not(.reminder)")) claimHeight(block, body);
      shrink([block], () => tooWide(body));
    }
    if (!tooTall(body)) return true;
    blocks.forEach((block) => block.remove());
    return false;
  }

  newSlide();
  for (const passage of passages) {
    const blocks = blocksOf(passage);
    if (fits(blocks)) continue;
    const last = body.lastElementChild;
    newSlide();
    if (last?.matches("figure") && blocks[0].matches("p")) {
      if (fits([reminderOf(last), blocks[0]])) blocks.shift();
    }
    for (const group of keptTogether(blocks)) {
      if (fits(group)) continue;
      newSlide();
      body.append(...group);
      shrink(group, () => tooTall(body));
    }
  }
  topic.remove();
}

window.addEventListener("load", async () => {
  await MathJax.startup.promise;
  document.querySelectorAll("section.uncut").forEach(cut);
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0.02,
    maxScale: 4,
    center: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    controlsTutorial: false,
    scrollActivationWidth: null,
  });
});
