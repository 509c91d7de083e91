extension Result {
  @EventLoop
  public init(catching body: @EventLoop () async throws(Failure) -> Success) async {
    do {
      self = .success(try await body())
    } catch {
      self = .failure(error)
    }
  }
}
