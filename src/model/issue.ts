// An issue of GitHub or GitLab.

/** An issue's address. It is written into a pull request as it is, so it may hold nothing that Markdown would read. */
export const ISSUE_URL = /^https?:\/\/[\w.:-]+\/[\w./-]+\/(?:issues|work_items)\/(\d+)$/;

export interface Issue {
  url: string;
  title: string;
  body: string;
  open: boolean;
  comments: { author: string; body: string }[];
}
