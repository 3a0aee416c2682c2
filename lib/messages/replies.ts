import { code, paragraph, render } from "./markdown.ts";
import { prose } from "./prose.ts";

export const authorReply = (text: string) => render(prose(text));

export const refusalReply = (login: string) =>
  render(
    paragraph(
      "Docket takes requests only from people with write access here, which ",
      code(login),
      " lacks. It did nothing.",
    ),
  );
