export default function Board() {
  return <h1>Docket</h1>;
}
